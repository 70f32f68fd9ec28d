"""Match the model to a site as it is today, and run changes at that site."""

"""The tables and figures of the chapter on MQ at a distance.

Its fit and its rival are part of the public interface, in `ziolab.validation.at_a_distance`.
"""

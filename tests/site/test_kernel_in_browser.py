"""The file that Python runs also runs in a browser, and leaves the same bytes in memory."""

from base64 import b64decode, b64encode

from ziolab.paths import Either, Stage
from ziolab.solvers import ClosedLoad, LogWriter, kernel, simulate

RUN = """async ([wasm, address, laidOut]) => {
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const { exports } = (await WebAssembly.instantiate(bytes(wasm))).instance;
  const run = bytes(laidOut);
  exports.memory.grow(Math.ceil(run.length / 65536));
  const memory = new Uint8Array(exports.memory.buffer, address, run.length);
  memory.set(run);
  while (!exports.advance(address, 1000));
  return btoa(Array.from(memory, (code) => String.fromCharCode(code)).join(""));
}"""


def test_a_browser_computes_the_same_run(browser, monkeypatch):
    ours, laid_out = kernel.Kernel(), []
    finish = ours.finish

    def copy_and_finish(steps):
        laid_out.append(ours.program.memory[ours.address :].tobytes())
        finish(steps)

    monkeypatch.setattr(ours, "finish", copy_and_finish)
    monkeypatch.setattr("ziolab.solvers.simulator.own_kernel", lambda: ours)
    write = Either(0.99, Stage("write", "disk", 200, 5, 0.3), Stage("stall", "disk", 4000))
    simulate(LogWriter(write, max_pages=16), ClosedLoad(20, 2000, 5000, jitter_bytes=100))

    wasm, memory = (b64encode(each).decode() for each in (kernel.BUILT.read_bytes(), *laid_out))
    theirs = b64decode(browser.new_page().evaluate(RUN, [wasm, ours.address, memory]))
    assert theirs == ours.program.memory[ours.address :].tobytes() != laid_out[0]

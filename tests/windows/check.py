"""Drives rekindle.exe under Wine, over its standard streams, as Wine has no local sockets."""

import array
import functools
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

EDITOR, WORK = sys.argv[1], Path(sys.argv[2])
PATIENCE = 600
os.environ["WGPU_BACKEND"] = "gl"

# Wine never ends the walk of a stack that has a plain `loop {}` after a call.
SOURCE = """use rekindle::prelude::*;
rekindle::export!();

#[behaviour]
pub struct Probe { pub ticks: u64, pub answer: u32, pub trouble: u32 }

impl Behaviour for Probe {
    fn update(&mut self, _: &mut Ctx, _: f32) {
        match self.trouble {
            1 => panic!("on purpose"),
            2 => unsafe { std::hint::black_box(8 as *mut u32).write_volatile(1) },
            3 => while std::hint::black_box(true) {},
            _ => {}
        }
        if self.ticks == 3 { println!("printed"); log::info!("logged"); }
        (self.ticks, self.answer) = (self.ticks + 1, 1);
    }
}
"""
SCENE = "[[entity]]\nid = 'cube'\nmesh = {}\nscript = [{ behaviour = 'Probe', fields = { trouble = %d } }]\n"


def run(*command, status=0, **variables):
    done = subprocess.run(command, cwd=WORK, env=os.environ | variables, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == status, f"{command}: {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def eventually(what, check):
    deadline = time.monotonic() + PATIENCE
    while not (found := check()):
        assert time.monotonic() < deadline, f"it never came about that {what}"
        time.sleep(0.3)
    return found


def line_of(text):
    return SOURCE[: SOURCE.index(text)].count("\n") + 1


class Server:
    def __init__(self, project):
        self.process = subprocess.Popen(["wine", EDITOR, "serve", project], cwd=WORK, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.unread = []
        self.deadline = threading.Timer(PATIENCE, self.process.kill)
        self.deadline.daemon = True
        self.deadline.start()

    def take(self, is_wanted):
        while not (found := [it for it in self.unread if is_wanted(it)]):
            message = json.loads(self.process.stdout.readline())
            assert message.get("method") != "build_failed", message
            self.unread.append(message)
        self.unread.remove(found[0])
        return found[0]

    def notice(self, method):
        return self.take(lambda it: it.get("method") == method)["params"]

    def call(self, method, may_fail=False, **params):
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=self.process.stdin, flush=True)
        reply = self.take(lambda it: "id" in it)
        assert may_fail or "result" in reply, reply
        return reply.get("result")

    def get(self, field):
        return self.call("get", entity="cube", component="Probe", field=field)

    def set(self, field, value):
        self.call("set", entity="cube", component="Probe", field=field, value=value)

    def finish(self):
        self.process.stdin.close()
        assert self.process.wait(PATIENCE) == 0


def forget_the_sdks_build():
    """A new project starts from a copy of it, and Wine copies Linux's build scripts without their mode."""
    for cache in Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local/rekindle"):
        shutil.rmtree(cache)


def survive_faults(server):
    for trouble, kind, text in [(1, "panic", "on purpose"), (2, "crash", "write_volatile"), (3, "hang", "while")]:
        ticks = server.get("ticks")
        server.set("trouble", trouble)
        server.call("step", may_fail=True, frames=1)
        fault = server.notice("fault")
        assert (fault["kind"], fault["file"], fault["line"], fault["entity"]) == (kind, "src/lib.rs", line_of(text), "cube"), fault
        server.set("trouble", 0)
        server.call("step", frames=1)
        assert server.get("ticks") == ticks + 1


def check_the_loop():
    run("wine", EDITOR, "new", "probe")
    source, manifest = WORK / "probe/src/lib.rs", WORK / "probe/Cargo.toml"
    source.write_text(SOURCE)
    (WORK / "probe/scenes/main.toml").write_text(SCENE % 0)
    for table, key in [("[package.metadata.rekindle]", "hang-limit = 1"), ("[dependencies]", "log = '0.4'")]:
        manifest.write_text(manifest.read_text().replace(table, f"{table}\n{key}"))
    server = Server("probe")
    server.notice("reloaded")
    server.call("play", paused=True)
    server.call("step", frames=30)
    source.write_text(SOURCE.replace("+ 1, 1)", "+ 1, 2)"))
    server.notice("reloaded")
    server.call("step", frames=10)
    assert (server.get("ticks"), server.get("answer")) == (40, 2)

    survive_faults(server)
    server.call("seek", frame=10)
    assert (server.get("ticks"), server.get("answer")) == (10, 1)
    server.finish()
    print("ok: play, reload, a panic, a crash, a hang and a seek")


def check_microsofts_target():
    """That is the default on Windows, and has its lines in a .pdb."""
    manifest, triple = WORK / "probe/Cargo.toml", "x86_64-pc-windows-msvc"
    plain = manifest.read_text()
    run("cargo", "build", "--manifest-path", manifest, "--target", triple, "--config", "profile.dev.opt-level=1")
    manifest.write_text(plain.replace("hang-limit", f"library = '../target/{triple}/debug/probe.dll'\nhang-limit"))
    server = Server("probe")
    server.notice("reloaded")
    server.call("play", paused=True)
    server.call("step", frames=5)
    server.take(lambda it: it.get("method") == "log" and it["params"]["message"] == "probe: logged")
    survive_faults(server)
    server.finish()
    manifest.write_text(plain)
    print("ok: the same faults, with their lines from a .pdb, and the log crate")


def check_export_on_windows(player):
    (WORK / "probe/scenes/bad.toml").write_text(SCENE % 2)
    export = functools.partial(run, "wine", EDITOR, "export", "probe", "--out", "probe-game", REKINDLE_PLAYER=f"Z:{player}")
    export()
    played = run("wine", "probe-game/probe.exe", "--headless", "--frames", "7", "--json")
    world = json.loads(played.stdout)
    assert "printed" in played.stderr, played.stderr
    assert world["entities"][0]["scripts"][0]["fields"]["ticks"] == 7, world
    said = run("wine", "probe-game/probe.exe", "--headless", "--scene", "scenes/bad.toml", status=1).stderr
    assert f"src/lib.rs:{line_of('write_volatile')}: crash" in said and "this is recorded in" in said, said

    game = subprocess.Popen(["wine", "probe-game/probe.exe", "--headless"], cwd=WORK, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    try:
        assert any(b"printed" in line for line in game.stderr)
        assert "probe.exe is in use" in export(status=1).stderr
    finally:
        game.kill()
        game.wait()
    print("ok: an export by rekindle.exe")


def hear_into_a_file():
    """Wine passes sound on to ALSA."""
    file, configuration = WORK / "heard.raw", WORK / "alsa.conf"
    file.unlink(missing_ok=True)
    configuration.write_text(f'pcm.default {{ type file slave.pcm {{ type null }} file "{file}" format raw }}')
    os.environ["ALSA_CONFIG_PATH"] = str(configuration)
    return file


def check_window(name, title, command, keys=()):
    """Waits for a picture with many colours, and with `keys` for one that differs from it."""
    process, picture = subprocess.Popen(["wine", *command], cwd=WORK, stdin=subprocess.DEVNULL), WORK / f"{name}.png"

    def find():
        assert process.poll() is None, f"{name} has ended"
        return subprocess.run(["xdotool", "search", "--onlyvisible", "--name", title], capture_output=True, text=True).stdout.split()

    def colours():
        run("import", "-window", "root", picture)
        return int(run("identify", "-format", "%k", picture).stdout)

    def changed_share():
        colours()
        difference = [WORK / "before.png", picture, "-compose", "difference", "-composite", "-threshold", "10%"]
        return float(run("convert", *difference, "-format", "%[fx:mean]", "info:").stdout)

    try:
        window = eventually(f"{name} has a window", find)[0]
        eventually(f"{name} draws", lambda: colours() > 2000)
        if keys:
            shutil.copy(picture, WORK / "before.png")
            run("xdotool", "windowfocus", window, "mousemove", "--window", window, "20", "20", "click", "1", "key", *keys)
            eventually(f"{name} takes keys", lambda: changed_share() > 0.1)
    finally:
        process.kill()
        process.wait()
    print(f"ok: the window of the {name}")


for folder in ["probe", "probe-game", "platformer", "platformer-game", "target"]:
    shutil.rmtree(WORK / folder, ignore_errors=True)
WORK.mkdir(parents=True, exist_ok=True)
os.environ["CARGO_TARGET_DIR"] = str(WORK / "target")

forget_the_sdks_build()
check_the_loop()
check_microsofts_target()

run(os.environ["REKINDLE"], "new", "platformer", "--template", "platformer")
run(os.environ["REKINDLE"], "export", "platformer", "--target", "windows", "--out", "platformer-game")
exported = WORK / "platformer-game/platformer.exe"
print("ok: an export from Linux")

heard = hear_into_a_file()
check_window("game", ".", [exported], ["Return"])
assert 0.05 < max(array.array("f", heard.read_bytes()[: heard.stat().st_size // 4 * 4])) <= 1
print("ok: its sound")
check_export_on_windows(exported)
forget_the_sdks_build()
run("wine", EDITOR, "check", "platformer")
check_window("editor", "Rekindle", [EDITOR, "platformer"], ["F5"])
megabytes = exported.stat().st_size / 1e6
print(f"The player has {megabytes:.1f} MB")
assert megabytes < 20

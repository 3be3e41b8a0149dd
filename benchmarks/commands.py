"""Every command as a whole process, in a studio of the usual size and in one of ten times that."""

import shlex
import subprocess
import sys
from pathlib import Path

from benchmarks.report import print_table
from benchmarks.stored_runs import STUDY_RUNS
from benchmarks.studios import SIZES, Size, at_both_sizes

# In order: some use what others have made.
COMMANDS = f"""
--help
new fresh --from large
import ring.stl out/ring
import large/robot.xml out/model
check large
check bodies
inspect large
export large out/large
match large pusher --seconds 1
match bots/bot-000 bots/bot-001 --seconds SECONDS --record long.zip
observe large pusher --tick 10
qualify pusher
compare bots/bot-000 bots/bot-001 --seeds 3
rate marked --within 1 --games FIFTH
tune marked --against pusher --games BOTS --seconds 2 --out out/tuned
census bots
replay clip.zip --mp4 clip.mp4
tournament intake moodle.zip
tournament run cup
tournament run admission bots --format gauntlet
tournament run reuse entrants
tournament list
tournament games cup
tournament games cup --json
tournament games cup --entrant bot-007
tournament evidence cup 1
tournament void cup 2 --reason Timing
tournament disqualify cup bot-007 --reason Timing
tournament reverse cup 2 --reason Timing
tournament rulings cup
tournament export cup cup.html
tournament export cup cup.json
tournament export cup cup.csv
ratings cup
ratings --from cup-games.csv
tournament hand-back cup out/results
tournament publish cup out/site --max-replays 20
tournament season cup
tournament drop-recordings cup
backups create
doctor
harness vgh --resume {STUDY_RUNS + 1}
runs list
runs show 1
runs show 1 --call 5
runs export 1 out/run
study study.yaml --yes
studies list
studies show study
studies export study out/study
studies publish study out/study-site --max-replays 0
archive export study.zip --study study
archive import study.zip
agents
policy tasks
policy eval hopper sample --episodes 5
policy submit hopper starter --author Timing
policy run --resume 1
policy board --versus model-0 model-1
policy board --export out/figures
policy publish out/board
policy runs
policy show {STUDY_RUNS + 2}
policy export {STUDY_RUNS + 2} out/policy
policy lessons --approve 1
""".strip().splitlines()
# A process starts with its parent's peak memory, so the parent is a small one.
_METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)
"""


def main() -> None:
    rows = [
        (command, f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}×", f"{least:.0f}", f"{most:.0f}")
        for command, (small, least), (large, most) in zip(COMMANDS, *at_both_sizes(_costs), strict=True)
    ]
    headings = ("arena …", "Small, s", "Large, s", "Ratio", "Small, MB", "Large, MB")
    title = "Commands: CPU time with workers, and the largest process's peak memory"
    words = "BOTS is the number of bots, FIFTH a fifth of that, SECONDS a tenth of the length, and clip.zip a hundredth"
    print_table(f"{title}. {SIZES}. {words}", headings, rows)


def _costs(size: Size) -> list[tuple[float, float]]:
    amounts = {"SECONDS": size.seconds / 10, "BOTS": size.bots, "FIFTH": size.bots // 5}
    return [_cost(" ".join(str(amounts.get(word, word)) for word in command.split())) for command in COMMANDS]


def _cost(command: str) -> tuple[float, float]:
    """Seconds of CPU time, and megabytes."""
    arena = Path(sys.executable).parent / "arena"
    done = subprocess.run([sys.executable, "-I", "-c", _METER, arena, *shlex.split(command)], capture_output=True)
    if done.returncode:
        raise RuntimeError(f"arena {command} failed:\n{done.stderr.decode()}")
    seconds, megabytes = map(float, done.stdout.split())
    return seconds, megabytes

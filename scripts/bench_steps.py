"""Takes random actions in the learning environment, and prints its steps a second.

    bench_steps.py LOG STEPS
"""
import random
import sys
import time

import batchlab


def main(log: str, steps: int) -> None:
    env = batchlab.Environment(log)
    chance = random.Random(1)
    began = time.process_time()
    env.reset(seed=1)
    for _ in range(steps):
        if env.step(chance.randrange(len(env.jobs)))[2]:
            env.reset()
    print(f"{steps / (time.process_time() - began):.0f} steps a second")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))

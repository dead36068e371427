"""Two policies at three loads, as rows that pandas.DataFrame(rows) takes directly.

    python3 rows.py [LOG]
"""
import sys

import batchlab

workload = batchlab.Workload(sys.argv[1:])
rows = [{"load": load, **row}
        for load in (0.6, 0.7, 0.8)
        for row in batchlab.run(workload, policy=["easy", "sjbf"], load=load).runs]
for row in rows:
    print(f"load {row['load']}, {row['policy']}: mean wait {row['wait.mean']:.0f} s")

jobs = batchlab.run(workload, policy="easy").jobs()
print(f"{sum(job['wait'] > 3600 for job in jobs)} of {len(jobs)} jobs waited over an hour")

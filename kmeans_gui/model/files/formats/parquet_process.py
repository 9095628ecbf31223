"""Prints a Parquet file: a line of JSON that describes it, then pieces of Arrow IPC, each after its length."""

import io
import json
import os
import sys


def main(path: str, most_rows: str) -> None:
    os.environ["POLARS_MAX_THREADS"] = str(min(os.cpu_count() or 1, 4))  # Each thread counts against the memory cap.
    import polars as pl

    scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    schema, rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
    plain = [
        index
        for index, dtype in enumerate(schema.dtypes())
        if not dtype.is_nested() and dtype not in (pl.Binary, pl.Object)
    ]
    print(json.dumps([schema.names(), plain, rows]), flush=True)
    scan = scan.select(pl.nth(plain)).head(int(most_rows) or rows)
    scan = scan.with_columns(pl.selectors.duration().as_expr().dt.to_string())
    scan = scan.with_columns((~pl.selectors.numeric()).as_expr().cast(pl.String))
    for frame in scan.collect_batches(chunk_size=max(1_000_000 // len(plain), 1000)):
        piece = io.BytesIO()
        frame.write_ipc(piece)
        sys.stdout.buffer.writelines([len(piece.getbuffer()).to_bytes(8), piece.getbuffer()])


if __name__ == "__main__":
    main(*sys.argv[1:])

macros:
  - name: upsert
    description: >
      A writer: keeps the latest row for each `unique_key`, and writes only rows that differ.
      Wrap the model's SELECT in a call block.
    arguments:
      - &deletes
        name: deletes
        type: str
        description: >
          Required. What a row gone from the source becomes: 'hard' removes it, 'soft' sets
          `_deleted_at`, 'keep' leaves it.
      - name: version
        type: any
        description: >
          The column, or list of columns, that tells the newer of two rows. With neither it nor a
          window, each run is a hash-diff of the whole source.
      - &reconcile_every
        name: reconcile_every
        type: str
        description: How often a run reads the whole source. A period ('7 days' by default), 'run' or 'never'.
      - &ignore
        name: ignore
        type: any
        description: A column, or list of columns, that is stored but never compared.

  - name: apply_changes
    description: >
      A writer: applies a feed of inserts, updates and deletes in the order of `sequence`, however
      the events arrive.
    arguments:
      - name: operation
        type: str
        description: The column with the event's code. I, U and D, or c, r, u and d, in either case.
      - name: sequence
        type: any
        description: The column, or list of columns, that orders the events.
      - *deletes
      - name: unchanged
        type: any
        description: The text that marks a value as not sent, or a mapping of columns to their markers.
      - name: old_key
        type: any
        description: The column, or list of columns, with the key that an update changed from.
      - *reconcile_every
      - *ignore

  - name: history
    description: >
      A writer: stores every version of every row once, with `checksum`, `from_ts` and `until_ts`.
    arguments:
      - name: key
        type: any
        description: An optional column, or list of columns, that has one current version for each value.
      - *ignore

  - name: reload
    description: >
      A writer: rewrites the whole table when its last reload is too old, and reads nothing otherwise.
    arguments:
      - name: every
        type: str
        description: A period ('7 days' by default), 'run' or 'never'.
      - *ignore

  - name: derive
    description: >
      A writer: keeps any SELECT equal to a full build, by computing it again only for the rows that
      its inputs' changes reach. The SELECT needs no `is_incremental()`.
    arguments:
      - name: follows
        type: list[any]
        description: >
          One call of `changes` for each input that changes often. An input that is not listed is
          watched, and a change to it makes the run read everything.
      - name: deletes
        type: str
        description: >
          'hard' by default, and required if an input has `since`. 'keep' is for an input that purges
          old rows, and requires `frozen`.
      - *reconcile_every
      - *ignore
      - name: frozen
        type: str
        description: >
          A SQL condition on the output, such as `order_date < current_date - 90`. Once the table is
          built, the rows that meet it are left as they are.

  - name: changes
    description: An entry of derive's `follows`. It says which output rows a row of an input reaches.
    arguments:
      - name: relation
        type: relation
        description: The input, as a `ref` or a `source`.
      - name: by
        type: any
        description: >
          An output column that the input has under the same name, a list of them, or a mapping of
          output columns to SQL over the input's row.
      - name: since
        type: str
        description: For an input that highwater does not load, the column that a watermark follows.
      - name: lookback
        type: any
        description: How far behind that watermark to read. '1 hour' by default, or a number of ids.
      - name: timezone
        type: str
        description: The IANA zone of stamps that have none. UTC by default.

  - name: since_watermark
    description: >
      A window: the predicate that `column` is past the watermark less the lookback, or NULL.
    arguments:
      - name: column
        type: str
        description: A timestamp, date or integer column, or an expression. The SELECT must return it.
      - name: lookback
        type: any
        description: A period ('1 hour' by default), or 0. For an integer column, a number of ids, and required.
      - name: timezone
        type: str
        description: The IANA zone of stamps that have none. UTC by default.
      - name: selected_as
        type: str
        description: The column's name in the model's output. Needed only if a run asks for it.

  - name: changed_files
    description: >
      A window, on DuckDB: the rows of new and changed Parquet, CSV or JSON files, with `_file`
      and a column for each `key=value` folder.
    arguments:
      - name: glob
        type: str
        description: The files' pattern. Its extension gives the format.
      - name: columns
        type: dict[str, str]
        description: Column names and their SQL types. Required for CSV.
      - name: overlap_days
        type: int
        description: How many days of the latest partitions to read even if they look unchanged.
      - name: encoding
        type: str
        description: For CSV, 'utf-8' (the default), 'utf-16' or 'latin-1'.
      - name: decimal
        type: str
        description: For CSV, the decimal mark, '.' or ','. Needed only if a file's numbers cannot tell.
      - name: date_format
        type: any
        description: A format such as '%d/%m/%Y', or a list. Needed only if a file's dates cannot tell.
      - name: null_values
        type: any
        description: A text, or a list of texts, that stands for NULL in any column, such as 'NA'.
      - name: records
        type: str
        description: For JSON, the key of the list of records in a wrapper, such as 'data.items'.
      - name: date_column
        type: str
        description: The name of one more column, which holds the date in each file's path.

  - name: as_of
    description: A history table's rows at one moment, without its three bookkeeping columns.
    arguments:
      - name: relation
        type: relation
        description: The history table, usually a `ref`.
      - name: timestamp
        type: str
        description: An ISO date or time, in UTC unless it has an offset.

  - name: test_matches_source
    description: >
      A data test: the model equals `source` under the model's own rules. Missing, different and
      doubled keys fail. Rows deleted at the source warn.
    arguments:
      - &model
        name: model
        type: relation
        description: The tested model. dbt passes it.
      - name: source
        type: relation
        description: The `ref` or `source` to compare with, on the columns that both have.
      - name: live
        type: bool
        description: Whether to pass differences that the next run's window covers.

  - name: test_valid_history
    description: A data test that fails if versions overlap, or a mirror lacks a range.
    arguments:
      - *model
      - name: key
        type: any
        description: The column, or list of columns, whose versions must not overlap. The model's `key` by default.

  - name: test_healthy
    description: >
      A data test that fails if the model's last run failed or was refused, or if its data is older
      than `max_age`.
    arguments:
      - *model
      - name: max_age
        type: str
        description: A period, such as '26 hours'. `status` and the report go by it too.

  - name: import_snapshot
    description: An operation that creates a `history` model's table from a dbt snapshot's versions.
    arguments:
      - name: snapshot
        type: str
        description: The snapshot's name. Its table is left as it is.
      - name: model
        type: str
        description: The name of the `history` model. Its table must not exist yet.
      - name: timezone
        type: str
        description: >
          The IANA zone of the snapshot's times, if they have none. By default it is UTC for a
          snapshot with `updated_at`, and the database session's for any other.

  - name: delta_export
    description: An operation that writes the versions opened or closed in a range as a delta.
    arguments:
      - &table
        name: table
        type: str
        description: The history table, as a model's name or `schema.table`.
      - name: timestamp_from
        type: str
        description: The start of the range.
      - name: timestamp_until
        type: str
        description: Its end, which is not part of it. Optional.
      - name: path
        type: str
        description: The Parquet file to write, on DuckDB.
      - name: relation
        type: str
        description: Or the table to write, on any engine.

  - name: delta_load
    description: An operation that verifies deltas, applies them to a mirror and names any gap.
    arguments:
      - *table
      - name: paths
        type: list[str]
        description: Parquet files, in any order.
      - name: relations
        type: list[str]
        description: Or tables, in any order.
      - name: origin
        type: str
        description: The exported table's name, if the mirror has another.

  - name: status
    description: >
      An operation that prints each table's verdict (failing, stale, differing or fine), with its
      last load, watermark, reconciles and suggested lookback.

  - name: health
    description: What `status` prints, as a list with one mapping for each table.

  - name: load_log
    description: The relation `highwater_load_log`, with one row for each committed load.

  - name: create_logs
    description: The package's `on-run-start` hook, which creates the logs.

  - name: log_health
    description: The package's `on-run-end` hook, which logs failed loads and what `matches_source` found.
    arguments:
      - name: results
        type: list[any]
        description: dbt's own `results`.

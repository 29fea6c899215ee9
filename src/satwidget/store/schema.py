"""The tables of a review. A change here needs a new format version, and a migration from the last."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

#: 2 added the settings that `Settings.from_stored` fills in, and the events of audits, imports and learning.
#: 3 added leases, second labels, fields, annotations and patients' cards, in the same tables.
FORMAT_VERSION = 3


class _TextAsBytes(TypeDecorator[str]):
    """PostgreSQL's own text cannot hold a NUL, which exported notes sometimes have."""

    impl = LargeBinary
    cache_ok = True

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else value.decode()


metadata = MetaData()

settings = Table("settings", metadata, Column("name", Text, primary_key=True), Column("value", JSON))

notes = Table(
    "notes",
    metadata,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False),
    Column("score", Double),
    Column("group", Text),
    Column("patient", Text),
    Column("date", DateTime),
    Column("kind", Text),
    Column("checksum", BigInteger, nullable=False),
    # The place of the note's record in the queue, from 0. Null for a note out of scope.
    Column("record", Integer),
    # Whether this is the note that is offered for its record.
    Column("top", Boolean, nullable=False),
    Index("notes_by_id", "id", unique=True),
    Index("notes_by_record", "record", "top"),
)

# Apart from `notes`, so that a scan of the scores does not page through gigabytes.
texts = Table(
    "texts",
    metadata,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("text", Text().with_variant(_TextAsBytes, "postgresql")),
)

events = Table(
    "events",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("time", DateTime, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("note", Integer, ForeignKey("notes.position")),
    Column("label", Text),
    Column("comment", Text),
    Column("in_turn", Boolean),
    Column("undoes", Integer),
    Column("target", Double),
    Column("detail", JSON(none_as_null=True)),
)

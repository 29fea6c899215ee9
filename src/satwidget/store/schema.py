"""The tables of a review. A change here needs a new format version, and a step in review/log/upgrade.py."""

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
    text,
)

FORMAT_VERSION = 4


class _TextAsBytes(TypeDecorator[str]):
    """PostgreSQL's own text cannot hold a NUL, which exported notes sometimes have."""

    impl = LargeBinary
    cache_ok = True

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else value.decode()


metadata = MetaData()

settings = Table("settings", metadata, Column("name", Text, primary_key=True), Column("value", JSON))

_HAS_PATIENT = text("patient IS NOT NULL")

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
    # The text's CRC-32, or a negative number once the note is withdrawn. See `withdrawn.py`.
    Column("checksum", BigInteger, nullable=False),
    # The place of the note's record in the queue, from 0. Null for a note out of scope.
    Column("record", Integer),
    # Whether this is the note that is offered for its record. No withdrawn note is.
    Column("top", Boolean, nullable=False),
    Index("notes_by_id", "id", unique=True),
    Index("notes_by_record", "record", "top"),
    # Formats 1 to 3 lack these two, and take longer to find a patient's notes and a note's copies.
    Index("notes_by_patient", "patient", sqlite_where=_HAS_PATIENT, postgresql_where=_HAS_PATIENT),
    Index("notes_by_checksum", "checksum"),
)

# Apart from `notes`, so that a scan of the scores does not page through gigabytes.
texts = Table(
    "texts",
    metadata,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("text", Text().with_variant(_TextAsBytes, "postgresql")),
)

# The RTF or HTML that a note's text was rendered from, as `notes.markups` packs it. Formats 1 to 3 lack this table.
markups = Table(
    "markups",
    metadata,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("markup", LargeBinary, nullable=False),
)

# In a review of patients, each one's codes and results, as `matching.profiles` writes them.
profiles = Table(
    "profiles",
    metadata,
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("profile", Text, nullable=False),
)

# The further columns of `keep=`, as text. A note may have no row where its cell is blank. Formats 1 to 3 lack this
# table until they keep a column.
kept = Table(
    "kept",
    metadata,
    # The column's place in the setting `kept`, from 0.
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("value", Text),
    sqlite_with_rowid=False,
)

# What a model has answered in a pre-reading. Formats 1 to 3 lack this table until then.
answers = Table(
    "answers",
    metadata,
    # The key of the model and the question, which the log has too.
    Column("reading", Text, primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    # Null once the note is withdrawn.
    Column("probability", Double),
    # A quote is stored as its place in the note, so nothing that a model made up can pass for one.
    Column("quote_start", Integer),
    Column("quote_end", Integer),
    # As JSON.
    Column("fields", Text),
    sqlite_with_rowid=False,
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

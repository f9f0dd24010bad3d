"""English words by which the draft and the audit judge names. Each is singular."""

from collections.abc import Iterable

from provibr.schema.references import nouns
from provibr.schema.references.words import vocabulary, words

# People whom an organisation keeps records of, as opposed to its members.
CLIENTELE = vocabulary("customer client contact lead prospect subscriber supplier vendor payer")

# What a reference's name says of the person that it points at.
OWNER = vocabulary("owner owning resource holder")
# What is done to a row that someone else wrote.
AFTERWARDS = vocabulary("""
    deleted updated edited modified resolved approved rejected assigned assignee taken closed
    handled hidden locked moderated moderator editor updater approver resolver
""")
AIMED = vocabulary("viewed visited flagged banned rated liked")
WRITER = vocabulary("by author reviewer reporter writer staff agent")
ONLOOKER = vocabulary("by viewer visitor reporter flagger blocker")
ADMITTER = vocabulary("inviter referrer sender")

# Sorts of rows.
PART_OF_A_PERSON = vocabulary("address profile avatar preference setting")
STORED_FILE = vocabulary("blob attachment upload file")
USED_BY_A_PERSON = vocabulary("address card creditcard bankcard")
INBOX = vocabulary("notification todo alert inbox reminder activity action")
SANCTION = vocabulary("warning ban strike sanction infraction suspension")
WRITING = vocabulary("post comment message reply article")
BACK_OFFICE = vocabulary("moderation moderator mod modlog admin fraud abuse internal investigation")
# Work that an operator starts, on other people's data.
OPERATION = vocabulary("import importer csv batch bulk mass redaction quarantine impersonation")
OPERATION_AT_THE_END = vocabulary("merge purge takedown broadcast")
# A record of changes to rows of any table, and the columns in which it repeats those rows.
AUDIT = vocabulary("audit auditlog log logentry history revision version changelog")
COPY = vocabulary("name label str repr description change old new before after snapshot")
SHUT_OUT = vocabulary("blocked banned quarantined suspended")
# A report with such a column is computed from the database.
COMPUTED = vocabulary("query sql result output file filter format csv parameter")
ACCUSED = vocabulary("reported reportable flagged flaggable accused offender")
COMPLAINT = vocabulary("report flag complaint")
PURCHASE = vocabulary("order basket cart invoice purchase")
LINE = vocabulary("line item detail orderline orderitem")
SUPPLIER = vocabulary("supplier vendor partner manufacturer")
ABOUT_SOMEONE_ELSE = vocabulary("invite invitation referral share gift")
PRIVATE_LIST = vocabulary("list circle blocklist blacklist watchlist shortlist segment audience")
MEMBERSHIP = vocabulary("member membership participant participation collaborator user attendee")
MEETING_PLACE = vocabulary("""
    project channel room conversation thread topic category board event course chat forum space
    community repository repo meeting game document
""")
STRUCTURE = vocabulary("field question option choice setting tag label translation page")
# Strangers visit these, so what hangs on one may be theirs.
ON_SHOW = vocabulary("listing advert advertisement vacancy site website")
REFERENCE_DATA = vocabulary("category tag label type upload image file theme template role plan")

# Sorts of columns.
# In a complaint, a copy of what someone else wrote.
QUOTED = vocabulary("original reported flagged")
BY_STAFF = BACK_OFFICE | vocabulary("staff risk private")
OPINION = nouns.JUDGEMENT | vocabulary("score reason remark memo")
# Best first: what gives a row a readable name.
PERSON_LABELS = ("email", "email address", "username", "user name", "login", "name", "display name")
THING_LABELS = ("name", "title", "display name", "label")
RECORD_LABELS = ("number", "no", "reference", "subject", "topic", "code")
# What people know by its id, if it has no other number.
NUMBERED = vocabulary("order invoice booking reservation ticket")
UNCOUNTABLE = vocabulary("""
    data metadata info information history feedback activity media progress usage content staff
    equipment presence
""")
# Words that tables' names often run together, and that no column may have on its own.
TITLE_WORDS = vocabulary("""
    record search history change event session token confirmation notification transaction
    attribute alert attachment entry log social shared password wishlist relationship
""")


def named(columns: Iterable[str], names: Iterable[str], prefix: str = "") -> list[str]:
    """The columns that have one of the names, in the names' order."""
    spelled = {" ".join(words(column)).removeprefix(f"{prefix} "): column for column in columns}
    return [spelled[name] for name in names if name in spelled]

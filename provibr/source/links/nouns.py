"""English words that tell whose a row is. Each is singular, as `words` gives it."""

from provibr.source.links.words import vocabulary

# The last word of a column that refers to a row, and of one that says in which table.
KEY = vocabulary("id uuid guid fk pk ref")
# Beside a table's name, such a word may mean its key, as in `order_no` and `cod_pedido`.
NUMBER = vocabulary("no nr nro num number numero cod code codigo key")
# A number of such a name is mostly a rank or an amount, even if a table has that name.
MEASURE = vocabulary("order position rank level version rating score point credit price vote view")
TYPE = vocabulary("type kind model class table")

# Sorts of people. Of two people on one row, it belongs to the one who is served.
LOGIN = vocabulary("user account identity profile login person usr")
OWN_LOGIN = vocabulary("account identity profile login")
SERVED = vocabulary("""
    customer client patient student pupil learner member buyer purchaser shopper subscriber
    passenger rider traveler traveller applicant candidate borrower donor player attendee
    participant guest resident renter payer patron volunteer athlete citizen consumer
""")
STAFF = vocabulary("""
    staff employee agent admin administrator moderator manager doctor physician nurse therapist
    practitioner teacher instructor tutor coach trainer driver courier seller vendor supplier
    technician operator clerk cashier rep salesperson worker host provider landlord recruiter
""")
THIRD_PARTY = vocabulary("""
    contact lead prospect partner party spouse guardian parent kin dependent dependant child
    beneficiary referee reference friend recipient invitee visitor guest relative payee witness
    author signer guarantor mother father
""")
# People whom an organisation keeps records of, as opposed to its members.
CLIENTELE = vocabulary("customer client contact lead prospect subscriber supplier vendor payer")
# An `oauth_client` is no person.
MACHINE = vocabulary("oauth api http oidc service")
# A table of such a name holds people, whatever its columns.
ALWAYS_PEOPLE = vocabulary("user person customer patient student employee staff doctor teacher")
ORGANISATION = vocabulary("""
    organization organisation org company tenant team workspace group business firm school clinic
    store shop office department agency club household family enterprise namespace merchant
""")

# What a link's name says of the person that it points at.
OWNER = vocabulary("owner owning resource holder")
AUTHOR = vocabulary("""
    author sender from source follower blocker muter voter liker uploader poster commenter writer
    reviewer rater reporter requester requestor inviter referrer viewer visitor submitter bidder
    watcher tagger organizer organiser flagger endorser nominator complainant ignorer
""")
RECIPIENT = vocabulary("recipient receiver to addressee notifiable")
ACTOR = vocabulary("""
    by create created creator write update updated updater modifier modified editor edited deleter
    approver assignee assigned actor acting causer performer resolver closer assigner supervisor
    impersonator whodunnit doer originator
""")
# What is done to a row that someone else wrote.
AFTERWARDS = vocabulary("""
    deleted updated edited modified resolved approved rejected assigned assignee taken closed
    handled hidden locked moderated moderator editor updater approver resolver
""")
TARGET = vocabulary("""
    target followee followed following blocked blockee muted reported reviewee mentioned other
    followable blockable reportable flaggable likeable likable votable rateable reviewable
    commentable noteable notable ignored offender accused banned
""")
AIMED = vocabulary("viewed visited flagged banned rated liked")
# By sort of row: who did it. The row is theirs, even where a plain `user_id` names the other.
DOERS = {
    "follow": vocabulary("follower followed_by"),
    "follower": vocabulary("follower followed_by"),
    "following": vocabulary("follower followed_by"),
    "report": vocabulary("reporter reporting reported_by submitter submitted_by"),
    "flag": vocabulary("flagger flagging flagged_by reporter reported_by"),
    "complaint": vocabulary("complainant reporter reported_by submitter submitted_by"),
    "block": vocabulary("blocker"),
    "mute": vocabulary("muter"),
    "ignore": vocabulary("ignorer"),
}
CREATOR = vocabulary("creator created_by")
STAMP = vocabulary("updated updater modified modifier")
WRITER = vocabulary("by author reviewer reporter writer staff agent")
ONLOOKER = vocabulary("by viewer visitor reporter flagger blocker")
ADMITTER = vocabulary("inviter referrer sender")
# With no table of that name, such a link is as likely to be about a thing as about a person.
ALSO_A_THING = vocabulary("""
    source from to target parent reference client provider host child other update identity
    profile account agent worker
""")
# Such a column can hold a user's key though its name has no "id".
BARE_ROLE = vocabulary("sender creator author owner recipient")
# These too, if the column is no text.
BARE_ID_ROLE = BARE_ROLE | vocabulary("receiver poster uploader reporter requester assignee buyer")
ENDS = vocabulary("from to")
# With no table of its name, `buyer_id` is a user. A `customer_id` may be a payment provider's.
ALWAYS_A_USER = vocabulary("author recipient buyer purchaser")
# Before "user_id", these mean an id in someone else's system.
ELSEWHERE = vocabulary("""
    external remote provider legacy google facebook github gitlab twitter instagram apple
    microsoft slack discord telegram stripe paypal oauth ldap sso
""")

# Sorts of rows.
PART_OF_A_PERSON = vocabulary("address profile avatar preference setting")
STORED_FILE = vocabulary("blob attachment upload file")
USED_BY_A_PERSON = vocabulary("address card creditcard bankcard")
MAY_REPEAT_THE_OWNERS_NAME = vocabulary("""
    address profile info detail data order invoice card method identity account application
    registration subscription payment checkout verification document passport history version
""")
INBOX = vocabulary("notification todo alert inbox reminder activity action")
JUDGEMENT = vocabulary("""
    note report warning review flag ban complaint evaluation feedback comment rating assessment
    strike sanction infraction suspension appraisal incident endorsement
""")
SANCTION = vocabulary("warning ban strike sanction infraction suspension")
# What one person does to another, mostly unseen by them.
UNSEEN = vocabulary("block mute ignore ban report flag view visit")
WRITING = vocabulary("post comment message reply article")
ADDRESS_BOOK = vocabulary("addressbook phonebook collected trusted blocked allowlist whitelist")
BACK_OFFICE = vocabulary("moderation moderator mod modlog admin fraud abuse internal investigation")
# Work that an operator starts, on other people's data.
OPERATION = vocabulary("import importer csv batch bulk mass redaction quarantine impersonation")
OPERATION_AT_THE_END = vocabulary("merge purge takedown broadcast")
# A record of changes to rows of any table, and the columns in which it repeats those rows.
AUDIT = vocabulary("audit auditlog log logentry history revision version changelog")
COPY = vocabulary("name label str repr description change old new before after snapshot")
RECEIPT = {("file", "name"), ("content", "type"), ("type",), ("status",), ("state",)}
SHUT_OUT = vocabulary("blocked banned quarantined suspended")
# A report with such a column is computed from the database. It is no complaint.
COMPUTED = vocabulary("query sql result output file filter format csv parameter")
ACCUSED = vocabulary("reported reportable flagged flaggable accused offender")
COMPLAINT = vocabulary("report flag complaint")
PURCHASE = vocabulary("order basket cart invoice purchase")
LINE = vocabulary("line item detail orderline orderitem")
PART_OF_A_PURCHASE = LINE | vocabulary("payment refund shipment fulfillment adjustment")
SUPPLIER = vocabulary("supplier vendor partner manufacturer")
LETTER = vocabulary("message dm pm mail letter")
# With such a column, some letters may never have reached their recipient.
NOT_DELIVERED = vocabulary("draft scheduled approved moderation moderated spam quarantined held")
# An order's header is the order.
MAIN_PART = ("header", "head", "master")
RESPONSE = vocabulary("""
    comment reply like vote review rating reaction view visit click response answer submission
    application bid offer order booking reservation purchase sale message signup registration rsvp
    subscription follow report flag feedback donation pledge signature inquiry enquiry ticket
    enrollment enrolment download impression pageview resume share invitation invite
""")
ABOUT_SOMEONE_ELSE = vocabulary("invite invitation referral share gift")
PRIVATE_LIST = vocabulary("list circle blocklist blacklist watchlist shortlist segment audience")
MEMBERSHIP = vocabulary("member membership participant participation collaborator user attendee")
MEETING_PLACE = vocabulary("""
    project channel room conversation thread topic category board event course chat forum space
    community repository repo meeting game document
""")
FILLED_BY_OTHERS = vocabulary("""
    form survey poll quiz conversation chat thread channel room mailbox inbox campaign newsletter
    petition contest guestbook waitlist
""")
STRUCTURE = vocabulary("field question option choice setting tag label translation page")
# Strangers visit these, so what hangs on one is its owner's only if it describes it.
ON_SHOW = vocabulary("listing advert advertisement vacancy site website")
DESCRIPTION = STRUCTURE - {"question"} | vocabulary("""
    image photo picture video media file attachment price amenity feature attribute detail category
    location address domain goal theme config configuration version revision availability
""")
REFERENCE_DATA = vocabulary("category tag label type upload image file theme template role plan")

# Sorts of columns.
# In a complaint, a copy of what someone else wrote.
QUOTED = vocabulary("original reported flagged")
DETAIL = vocabulary("name email mail phone address mobile ip fname lname dob")
# Before "number", these mean a telephone's.
ON_THE_LINE = ENDS | vocabulary("caller callee called calling dialed sender recipient")
COPIED_IN = vocabulary("cc bcc invite invited emergency committer assignee whodunnit")
BY_STAFF = BACK_OFFICE | vocabulary("staff risk private")
OPINION = JUDGEMENT | vocabulary("score reason remark memo")
# A person has these, but so does a product or a page.
OF_ANYTHING = vocabulary("""
    id uuid name title description status state type kind slug code url image logo color note
    locale language timezone zone currency country created updated
""")
# Best first: what gives a row a readable name.
PERSON_LABELS = ("email", "email address", "username", "user name", "login", "name", "display name")
THING_LABELS = ("name", "title", "display name", "label")
UNCOUNTABLE = vocabulary("""
    data metadata info information history feedback activity media progress usage content staff
    equipment presence
""")
# Words that tables' names often run together, and that no column may have on its own.
TITLE_WORDS = vocabulary("""
    record search history change event session token confirmation notification transaction
    attribute alert attachment entry log social shared password wishlist relationship
""")

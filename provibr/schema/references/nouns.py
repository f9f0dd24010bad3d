"""English words that tell whose a row is. Each is singular, as `words` gives it."""

from provibr.schema.references.words import vocabulary

# The last word of a column that refers to a row, and of one that says in which table.
KEY = vocabulary("id uuid guid fk pk ref")
# Beside a table's name, such a word may mean its key, as in `order_no` and `cod_pedido`.
NUMBER = vocabulary("no nr nro num number numero cod code codigo key")
# A number of such a name is mostly a rank or an amount, even if a table has that name.
MEASURE = vocabulary("order position rank level version rating score point credit price vote view")
TYPE = vocabulary("type kind model class table")

# Sorts of people. Of two people on one row, it belongs to the one who is served.
LOGIN = vocabulary("user account identity profile login person usr")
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
# An `oauth_client` is no person.
MACHINE = vocabulary("oauth api http oidc service")
# A table of such a name holds people, whatever its columns.
ALWAYS_PEOPLE = vocabulary("user person customer patient student employee staff doctor teacher")
ORGANISATION = vocabulary("""
    organization organisation org company tenant team workspace group business firm school clinic
    store shop office department agency club household family enterprise namespace merchant
""")

# What a reference's name says of the person that it points at.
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
TARGET = vocabulary("""
    target followee followed following blocked blockee muted reported reviewee mentioned other
    followable blockable reportable flaggable likeable likable votable rateable reviewable
    commentable noteable notable ignored offender accused banned
""")
# With no table of that name, such a reference is as likely to be about a thing as about a person.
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
MAY_REPEAT_THE_OWNERS_NAME = vocabulary("""
    address profile info detail data order invoice card method identity account application
    registration subscription payment checkout verification document passport history version
""")
JUDGEMENT = vocabulary("""
    note report warning review flag ban complaint evaluation feedback comment rating assessment
    strike sanction infraction suspension appraisal incident endorsement
""")
# What one person does to another, mostly unseen by them.
UNSEEN = vocabulary("block mute ignore ban report flag view visit")
ADDRESS_BOOK = vocabulary("addressbook phonebook collected trusted blocked allowlist whitelist")
LETTER = vocabulary("message dm pm mail letter")
RESPONSE = vocabulary("""
    comment reply like vote review rating reaction view visit click response answer submission
    application bid offer order booking reservation purchase sale message signup registration rsvp
    subscription follow report flag feedback donation pledge signature inquiry enquiry ticket
    enrollment enrolment download impression pageview resume share invitation invite
""")
FILLED_BY_OTHERS = vocabulary("""
    form survey poll quiz conversation chat thread channel room mailbox inbox campaign newsletter
    petition contest guestbook waitlist
""")

# Sorts of columns.
DETAIL = vocabulary("name email mail phone address mobile ip fname lname dob")
# Before "number", these mean a telephone's.
ON_THE_LINE = ENDS | vocabulary("caller callee called calling dialed sender recipient")
COPIED_IN = vocabulary("cc bcc invite invited emergency committer assignee whodunnit")

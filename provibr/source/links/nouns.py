"""English words that tell whose a row is. Each is singular, as `words` gives it."""

from provibr.source.links.words import vocabulary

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
    author signer guarantor
""")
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
    watcher tagger organizer organiser flagger endorser nominator complainant
""")
RECIPIENT = vocabulary("recipient receiver to addressee notifiable")
ACTOR = vocabulary("""
    by create created creator write update updated updater modifier modified editor edited deleter
    approver assignee assigned actor acting causer performer resolver closer assigner supervisor
    impersonator whodunnit doer
""")
# What is done to a row that someone else wrote.
AFTERWARDS = vocabulary("""
    deleted updated edited modified resolved approved rejected assigned assignee taken closed
    handled hidden locked moderated moderator editor updater approver resolver
""")
TARGET = vocabulary("""
    target followee followed following blocked blockee muted reported reviewee mentioned other
    followable blockable reportable flaggable likeable likable votable rateable reviewable
    commentable noteable notable
""")
# Before "user_id", these mean an id in someone else's system.
ELSEWHERE = vocabulary("""
    external remote provider legacy google facebook github gitlab twitter instagram apple
    microsoft slack discord telegram stripe paypal oauth ldap sso
""")

# Sorts of rows.
PART_OF_A_PERSON = vocabulary("address profile avatar preference setting")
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
BACK_OFFICE = vocabulary("moderation moderator admin fraud abuse internal investigation")
RESPONSE = vocabulary("""
    comment reply like vote review rating reaction view visit click response answer submission
    application bid offer order booking reservation purchase sale message signup registration rsvp
    subscription follow report flag feedback donation pledge signature inquiry enquiry ticket
    enrollment enrolment download impression share invitation invite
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
REFERENCE_DATA = vocabulary("category tag label type upload image file theme template role plan")

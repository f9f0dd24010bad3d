"""Names as frameworks write them, and odd ones. STRANGER and SECRET must not come out."""

from provibr.catalog.load import parse_catalog


def test_prisma_names(host):
    host.execute("""
        CREATE TABLE "User" (id text PRIMARY KEY, email text, "hashedPassword" text);
        CREATE TABLE "Account" (id text PRIMARY KEY, "userId" text REFERENCES "User",
          provider text, "providerAccountId" text, refresh_token text);
        CREATE TABLE "Post" (id int PRIMARY KEY, "authorId" text REFERENCES "User", title text);
        CREATE TABLE "PostRevision" ("postId" int, title text);
        CREATE TABLE "_UserFollows" ("A" text REFERENCES "User", "B" text REFERENCES "User");
        INSERT INTO "User" VALUES ('o''1', 'mine', 'SECRET'), ('2', 'STRANGER', 'SECRET');
        INSERT INTO "Account" VALUES ('a', 'o''1', 'mail', '7', 'SECRET');
        INSERT INTO "Post" VALUES (1, 'o''1', 'mine'), (2, '2', 'STRANGER');
        INSERT INTO "PostRevision" VALUES (1, 'mine'), (2, 'STRANGER')""")
    found = host.counts(host.draft("user=User"), id="o'1")
    assert found == {"User": 1, "Account": 1, "Post": 1, "PostRevision": 1}


def test_django_names(host):
    host.execute("""
        CREATE TABLE auth_user (id int PRIMARY KEY, username text, password text);
        CREATE TABLE auth_user_groups (id int PRIMARY KEY, user_id int, group_id int);
        CREATE TABLE authtoken_token (key text PRIMARY KEY, user_id int REFERENCES auth_user);
        CREATE TABLE shop_order (id int PRIMARY KEY, customer_id int REFERENCES auth_user);
        CREATE TABLE shop_orderitem (order_id int, what text);
        CREATE TABLE shop_tag (content_type_id int, object_id int, what text);
        INSERT INTO auth_user VALUES (1, 'mine', 'SECRET'), (2, 'STRANGER', 'SECRET');
        INSERT INTO authtoken_token VALUES ('SECRET', 1);
        INSERT INTO shop_order VALUES (1, 2), (2, 1);
        INSERT INTO shop_orderitem VALUES (1, 'STRANGER'), (2, 'mine')""")
    assert host.counts(host.draft("user=auth_user")) == {
        "auth_user": 1,
        "auth_user_groups": 0,
        "authtoken_token": 1,
        "shop_order": 1,
        "shop_orderitem": 1,
    }


def test_odd_identifiers(host):
    host.execute("""
        CREATE SCHEMA "My App";
        CREATE TABLE "My App"."user" ("select" int PRIMARY KEY, "a ""b"" \\ 'c' %s" text);
        CREATE TABLE "order" ("user" int REFERENCES "My App"."user", ":subject" text, "123" int);
        CREATE TABLE "Order" ("user" int REFERENCES "My App"."user", "x\n[evil]" jsonb);
        CREATE TABLE "замовлення" ("user" int REFERENCES "My App"."user", "ціна\x7f" int);
        CREATE TABLE "a\nb" ();
        INSERT INTO "My App"."user" VALUES (0, 'mine'), (2, 'STRANGER');
        INSERT INTO "order" VALUES (0, 'mine'), (2, 'STRANGER')""")
    text = host.draft('user="My App".user')
    assert host.counts(text, id="0") == {"user": 1, "order": 1, "Order": 0, "замовлення": 0}
    sampled = host.draft('user="My App".user', sample=True)
    assert host.counts(sampled, id="0") == host.counts(text, id="0")


def test_titles_drop_the_prefix_that_a_framework_gives_its_tables(host):
    host.execute(
        "CREATE TABLE mdl_user (id int PRIMARY KEY);"
        + "".join(f"CREATE TABLE mdl_{n} (user_id int);" for n in ("badge", "event", "user_goal"))
    )
    titles = [s.title for s in parse_catalog(host.draft("user=mdl_user")).sections.values()]
    assert titles == ["Your account", "Badges", "Events", "User goals"]


def test_titles_part_a_glued_name_by_the_words_that_the_schema_uses(host):
    titles = {
        "customerssoaccesstoken": "Customer sso access tokens",
        "historicpassword": "Historic passwords",
        "interaction": "Interactions",
    }
    host.execute(
        "CREATE TABLE django_content_type (id int PRIMARY KEY, app_label text, model text);"
        "CREATE TABLE base_user (id int PRIMARY KEY, last_access date, last_action date);"
        + "".join(f"CREATE TABLE base_{name} (user_id int);" for name in titles)
    )
    sections = parse_catalog(host.draft("user=base_user")).sections
    assert {name: sections[f"base_{name}"].title for name in titles} == titles

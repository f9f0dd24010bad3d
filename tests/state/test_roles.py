from provibr.state.roles import HOST_FUNCTIONS, WEB_FUNCTIONS, WEB_RELATIONS


def test_each_function_that_runs_with_its_owners_rights_is_in_a_roles_list(site):
    definers = site.sql(
        "SELECT proname FROM pg_proc WHERE pronamespace = 'provibr'::regnamespace AND prosecdef"
    )
    # A deferred trigger runs as whoever commits, and needs no grant.
    listed = {*HOST_FUNCTIONS, *WEB_FUNCTIONS, "drop_subject_lock"}
    assert {row["proname"] for row in definers} == listed


def test_web_reads_every_view_but_the_sweeps(site):
    views = site.sql("SELECT viewname FROM pg_views WHERE schemaname = 'provibr'")
    assert {row["viewname"] for row in views} - {*WEB_RELATIONS} == {"files_due"}

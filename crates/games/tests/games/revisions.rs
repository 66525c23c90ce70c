//! Choosing a revision of the rules in `qipan analyze`.

use qipan_games::analysis::{Reply, analyze_line};

/// Red's last animal steps into a trap.
fn trapped(revision: &str) -> Reply {
    analyze_line(&format!(r#"{{"game":"jungle",{revision}"position":"7/7/3E3/7/7/7/7/7/r6 w","actions":["d7d8"]}}"#))
}

#[test]
fn a_request_may_name_a_revision_and_otherwise_gets_the_newest() {
    assert_eq!(trapped(r#""revision":1,"#).outcome.unwrap().reason, "trapped");
    for newest in ["", r#""revision":2,"#, r#""revision":null,"#] {
        let reply = trapped(newest);
        assert_eq!((reply.steps.len(), reply.outcome), (2, None), "{newest}");
    }
}

#[test]
fn an_unknown_revision_is_refused() {
    for (revision, cause) in [("0", "revision 0 of"), ("99", "revision 99 of"), ("-1", "not a request")] {
        let reply = trapped(&format!(r#""revision":{revision},"#));
        assert!(reply.steps.is_empty() && reply.error.unwrap().message.contains(cause), "{revision}");
    }
}

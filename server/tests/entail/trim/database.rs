//! The service on SQLite and PostgreSQL: rivals, kills, bad rows and outages.

use std::thread;
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::postgres::{PASSWORD, Postgres};
use super::tables::{POST, Running, Tables, VIOLATION};
use super::{bounds_in, message, message_with, three_bounds};
use crate::llm::service::{Service, answering, openai};

fn on_both(test: fn(&Tables)) {
    thread::scope(|scope| {
        scope.spawn(|| test(&Tables::sqlite().created()));
        let server = Postgres::start();
        test(&Tables::at(server.url()).created());
    });
}

#[track_caller]
fn statistics(trimmer: &mut Running) -> Value {
    let (status, mut result) = trimmer.finish();
    assert_eq!(status, 0, "{result} {}", trimmer.errors());
    result["statistics"].take()
}

fn scrape(trimmer: &Running) -> String {
    trimmer.await_words("/metrics\n");
    let errors = trimmer.errors();
    let url = errors.lines().next().unwrap().strip_prefix("Metrics are at ").unwrap();
    let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    client.get(url).call().unwrap().body_mut().read_to_string().unwrap()
}

#[test]
fn the_newest_come_first_and_bad_ones_starve_nobody() {
    on_both(|tables| {
        let minimal = message_with("BLOCK_POSTCONDITION", 0, "(assert false)");
        let unreadable = message_with("BLOCK_POSTCONDITION", 0, "(assert y)");
        tables.insert(POST, [(7, "{".into()), (8, minimal), (9, unreadable), (10, String::new())]);
        tables.insert_good(POST, [1, 3, 0, 2, 6]);
        tables.insert_good(VIOLATION, [5]);
        // The database will not take the twin of message 6.
        tables.query(&format!("CREATE UNIQUE INDEX lone ON {POST} (blockId) WHERE blockId = '6'"));

        let mut trimmer = tables.trim("--once --batch-size 2 --parallelism 1");
        let statistics = statistics(&mut trimmer);
        let results = json!({ "shortened": 5, "not_shorter": 1, "bad_formula": 1 });
        assert_eq!((&statistics["results"], &statistics["messages"]), (&results, &json!(9)));
        assert!(trimmer.errors().contains(&format!("{POST} 9: cannot use the database")));
        tables.assert_twins(POST, 0..4);
        tables.assert_twins(VIOLATION, [5]);
        let order = format!("SELECT blockId FROM {POST} WHERE isShortenedFrom > 0 ORDER BY id");
        assert_eq!(tables.query(&order), ["3", "2", "1", "0"]);
        assert_eq!(tables.count("trimmerClaims"), 0);
    });
}

#[test]
fn rivals_share_the_work_and_kills_leave_no_half_pair() {
    on_both(|tables| {
        tables.insert_good(POST, 0..24);
        let trimmers = [(); 2].map(|()| tables.trim("--once --batch-size 2 --parallelism 2"));
        let counts = trimmers.map(|mut it| statistics(&mut it)["messages"].as_u64().unwrap());
        assert_eq!(counts[0] + counts[1], 24);
        tables.assert_twins(POST, 0..24);

        tables.insert_good(VIOLATION, 0..80);
        for round in 0..10 {
            let before = tables.twins(VIOLATION);
            let trimmer = tables.trim("--batch-size 2 --parallelism 2");
            tables.await_twins(VIOLATION, (before + 1).min(80));
            thread::sleep(Duration::from_millis(round * 7 % 23));
            drop(trimmer);
            tables.assert_linked(VIOLATION);
        }
        statistics(&mut tables.trim("--once"));
        tables.assert_twins(VIOLATION, 0..80);
    });
}

#[test]
fn either_row_of_a_pair_can_be_deleted_and_the_other_is_not_trimmed_again() {
    on_both(|tables| {
        tables.insert_good(POST, 0..2);
        statistics(&mut tables.trim("--once"));
        tables.query(&format!("DELETE FROM {POST} WHERE blockId = '0' AND wasShortenedTo > 0"));
        tables.query(&format!("DELETE FROM {POST} WHERE blockId = '1' AND isShortenedFrom > 0"));
        assert_eq!(statistics(&mut tables.trim("--once"))["messages"], 0);
        assert_eq!(tables.count(POST), 2);
    });
}

#[test]
fn a_twin_is_taken_back_if_it_cannot_be_linked() {
    on_both(|tables| {
        // Room for one link only, so the second insert succeeds and its update fails.
        let one_link =
            format!("CREATE UNIQUE INDEX lone ON {POST} (runId) WHERE wasShortenedTo > 0");
        tables.query(&one_link);
        tables.insert_good(POST, 0..2);
        statistics(&mut tables.trim("--once --parallelism 1"));
        tables.assert_twins(POST, [1]);
    });
}

#[test]
fn no_message_is_trimmed_twice_even_if_claims_fail() {
    let server = Postgres::start();
    let tables = Tables::at(server.url()).created();
    // Every claim lapses at once, and the first twin waits in its transaction for a second.
    tables.query(&format!(
        "CREATE FUNCTION lapse() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN NEW.untilMs = 0; RETURN NEW; END';
         CREATE TRIGGER lapse BEFORE INSERT OR UPDATE ON trimmerClaims
            FOR EACH ROW EXECUTE FUNCTION lapse();
         CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN
                WHILE (SELECT last_value FROM {POST}_id_seq) < 3 LOOP PERFORM pg_sleep(0.01); END LOOP;
                RETURN NEW;
            END';
         CREATE TRIGGER linger AFTER INSERT ON {POST}
            FOR EACH ROW WHEN (NEW.isShortenedFrom > 0) EXECUTE FUNCTION linger()"
    ));
    tables.insert_good(POST, [0]);
    let trimmers = [(); 2].map(|()| tables.trim("--once"));
    let counts = trimmers.map(|mut it| statistics(&mut it)["messages"].as_u64().unwrap());
    assert_eq!(counts[0] + counts[1], 1);
    tables.assert_twins(POST, [0]);
}

#[test]
fn the_service_outlasts_a_restart_and_reports_when_stopped() {
    let mut server = Postgres::start();
    let tables = Tables::at(server.url()).created();
    tables.insert(POST, [(99, "{".into())]);
    tables.insert_good(POST, 0..20);
    let mut trimmer = tables.trim("--interval 0.05 --parallelism 1 --metrics 127.0.0.1:0");
    tables.await_twins(POST, 2);
    server.stop();
    trimmer.await_words("trying again in");
    server.start_again();
    tables.insert_good(VIOLATION, [0]);
    tables.await_twins(POST, 20);
    tables.await_twins(VIOLATION, 1);

    let metrics = scrape(&trimmer);
    let value = |name: &str| -> u64 {
        let mut lines = metrics.lines();
        let value = lines.find_map(|it| it.strip_prefix(&format!("entail_trim_{name} ")));
        value.unwrap_or_else(|| panic!("{metrics}")).parse().unwrap()
    };
    assert_eq!(value("unreadable_messages_total"), 1);
    assert!(value("outages_total") > 0);
    // A commit may have lost its acknowledgement, and the last may not be counted yet.
    let shortened = value("requests_total{result=\"shortened\"}");
    assert!((19..=21).contains(&shortened), "{metrics}");
    assert_eq!(value("length_ratio_bucket{le=\"+Inf\"}"), shortened);

    trimmer.signal(Signal::SIGTERM);
    assert_eq!(statistics(&mut trimmer)["unreadable_messages"], 1);
    tables.assert_twins(POST, 0..20);
    assert!(!trimmer.errors().contains(PASSWORD));

    let (status, result) =
        Tables::at(server.url().replace(PASSWORD, "guess")).trim("--once").finish();
    assert!(status == 2 && !result.to_string().contains("guess"), "{result}");
}

#[test]
fn the_table_decides_what_is_a_violation_condition() {
    let tables = Tables::sqlite().created();
    for table in [POST, VIOLATION] {
        tables.insert(table, [(0, three_bounds("BLOCK_POSTCONDITION"))]);
    }
    statistics(&mut tables.trim("--once --weaken"));
    let bounds = [POST, VIOLATION].map(|table| {
        bounds_in(&tables.query(&format!("SELECT messageContent FROM {table} WHERE id = 2"))[0])
    });
    assert!(bounds[0] < 3 && bounds[1] == 3, "{bounds:?}");
}

#[test]
fn a_wrong_setting_ends_the_service_at_once() {
    let tables = Tables::sqlite();
    let complaint = |tables: &Tables| {
        let (status, result) = tables.trim("--interval 1").finish();
        assert_eq!(status, 2);
        result["error"]["message"].as_str().unwrap().to_string()
    };
    assert!(complaint(&tables).contains("unable to open"));
    assert!(complaint(&Tables::at("dss.db".into())).contains("must begin with"));
    let tables = tables.created();
    tables.query(&format!("DROP TABLE {VIOLATION}"));
    assert!(complaint(&tables).contains("--create-tables"));
}

#[test]
fn a_busy_model_is_waited_for_and_its_message_tried_again() {
    let tables = Tables::sqlite().created();
    tables.insert(POST, [(0, message(0))]);
    let busy = answering(429, json!({}));
    let model = Service::start(&[busy.clone(), busy, openai("(assert (= x@2 1))")]);
    let mut trimmer = tables.trim(&format!(
        "--interval 0.05 --strategy llm --retries 0 --llm-provider openai --llm-model m \
         --llm-endpoint {}",
        model.url
    ));
    tables.await_twins(POST, 1);
    trimmer.signal(Signal::SIGINT);
    assert_eq!(statistics(&mut trimmer)["attempts"], json!({ "rate_limited": 2, "accepted": 1 }));
    assert!(trimmer.errors().contains("trying again in 500 ms"), "{}", trimmer.errors());
    tables.assert_twins(POST, [0]);
}

//! The explorer's engine and its server. `tests/browser` works the page itself.

use polytwist::Puzzle;
use polytwist::table::Resources;
use polytwist::web::Explorer;
use serde_json::{Value, json};

fn explorer() -> Explorer {
    Explorer::new(
        Puzzle::new("3x3x3").unwrap(),
        Default::default(),
        Resources { memory: 64 << 20, cache: None },
    )
    .unwrap()
}

fn ask(explorer: &Explorer, puzzle: &str, mut request: Value) -> Value {
    request["choice"] = json!({ "puzzle": puzzle, "switches": ["corners", "edges", "centers"] });
    serde_json::from_str(&explorer.reply(&request.to_string())).unwrap()
}

fn vector(value: &Value) -> nalgebra::Vector3<f64> {
    serde_json::from_value::<[f64; 3]>(value.clone()).unwrap().into()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn an_appended_move_merges_with_the_one_before() {
    let explorer = explorer();
    let cases = [
        ("", "R", "R"),
        ("U R", "R", "U R2"),
        ("U R2 ", "R", "U R'"),
        ("U R", "R'", "U"),
        ("R", "3L", ""),
        ("R", "L", "R L"),
        ("[U, R]", "R", "[U, R] R"),
        ("(U R )", "R", "(U R ) R"),
        ("U // then R", "R", "U // then R\nR"),
        ("// first\nR", "R", "// first\nR2"),
        ("D: [R, U]", "R", "D: [R, U]\nR"),
        ("U D (2f)", "R", "U D (2f)\nR"),
        ("https://alg.cubing.net/?alg=U", "R", "https://alg.cubing.net/?alg=U\nR"),
    ];
    for (alg, more, merged) in cases {
        let frame =
            ask(&explorer, "3x3x3", json!({ "ask": "frame", "position": { "alg": alg }, "append": more }));
        assert_eq!((&frame["alg"], &frame["last"]["name"]), (&json!(merged), &json!(more)), "{alg} + {more}");
    }
}

/// Turning each slab as the page does must carry every sticker to where the engine says that it is.
#[test]
fn every_turn_by_hand_moves_the_stickers_as_its_slabs_turn() {
    let explorer = explorer();
    for puzzle in ["pyraminx", "t e 0", "4x4x4", "skewb", "c f 0 v 0.9 e 1.1", "fto", "megaminx", "i v 0.85"]
    {
        let solid = &ask(&explorer, puzzle, json!({ "ask": "scene" }))["solid"];
        let mut middles = vec![nalgebra::Vector3::zeros(); list(&solid["stickers"]).len()];
        for sticker in list(&solid["stickers"]) {
            let corners = list(&sticker["corners"]);
            middles[sticker["point"].as_u64().unwrap() as usize] =
                corners.iter().map(vector).sum::<nalgebra::Vector3<f64>>() / corners.len() as f64;
        }
        for (grip, layers, way) in list(&solid["grips"]).iter().flat_map(|grip| {
            [("outer", 0), ("second", 1), ("whole", 0)].map(|(layers, way)| (grip, layers, way))
        }) {
            let word = &grip[layers][way];
            let frame = ask(&explorer, puzzle, json!({ "ask": "frame", "position": { "alg": word } }));
            let slabs = list(&frame["last"]["slabs"]);
            let spin = |slab: &Value| vector(&slab["direction"]) * slab["angle"].as_f64().unwrap();
            for (middle, home) in middles.iter().zip(list(&frame["origins"])) {
                let is_above = |slab: &&Value| {
                    slab["bottom"]
                        .as_f64()
                        .is_none_or(|bottom| vector(&slab["direction"]).dot(middle) > bottom)
                };
                let carried = nalgebra::Rotation3::new(spin(slabs.iter().find(is_above).unwrap()))
                    * middles[home.as_u64().unwrap() as usize];
                assert!((carried - middle).norm() < 1e-4, "{puzzle} {word}");
            }
            let angle =
                slabs.iter().map(spin).sum::<nalgebra::Vector3<f64>>().dot(&vector(&grip["direction"]));
            assert!(
                (angle < 0.0) == (way == 0) || angle.abs() > std::f64::consts::PI - 1e-3,
                "{puzzle} {word} turns by {angle}"
            );
        }
    }
}

#[test]
fn a_cut_catches_on_a_critical_depth_within_reach() {
    let explorer = explorer();
    let moved = |depth: f64| {
        ask(
            &explorer,
            "megaminx",
            json!({ "ask": "recut", "change": { "move": { "cut": 0, "depth": depth, "reach": 0.01 } } }),
        )
    };
    assert_eq!([0.44, 0.4321, 7.0].map(moved), ["d f 0.4472135955", "d f 0.432", "d f 0.99"]);
}

#[test]
fn an_alg_too_long_to_play_still_shows_its_end() {
    let frame = |alg: &str| ask(&explorer(), "3x3x3", json!({ "ask": "frame", "position": { "alg": alg } }));
    let long = frame("(R U)105000001");
    assert_eq!((&long["origins"], &long["length"]), (&frame("R U")["origins"], &json!(1)));
}

#[test]
fn bad_requests_are_refused_and_no_file_is_opened() {
    let explorer = explorer();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles/triangle.json");
    let requests = [
        (path, json!({ "ask": "scene" })),
        ("101x101x101", json!({ "ask": "scene" })),
        ("3x3x3", json!({ "ask": "nothing" })),
        ("3x3x3", json!({ "ask": "recut", "change": { "remove": 0 } })),
        ("triangle", json!({ "ask": "recut", "change": { "add": "face" } })),
        ("3x3x3", json!({ "ask": "check", "stickers": "UUU" })),
        ("3x3x3", json!({ "ask": "frame", "position": {}, "append": "Q" })),
    ];
    for (puzzle, request) in requests {
        assert!(
            ask(&explorer, puzzle, request.clone())["error"]["message"].is_string(),
            "{puzzle} {request}"
        );
    }
}

#[test]
fn only_two_jobs_run_at_once_and_each_can_be_cancelled() {
    let explorer = explorer();
    let solve = |job: &str, alg: &str| {
        ask(
            &explorer,
            "megaminx",
            json!({ "ask": "solve", "job": job, "optimal": true, "position": { "alg": alg } }),
        )
    };
    let on = |kind: &str, job: &str| ask(&explorer, "", json!({ "ask": kind, "job": job }));
    std::thread::scope(|scope| {
        let hopeless =
            ["one", "two"].map(|job| (job, scope.spawn(move || solve(job, "(R++ D-- R-- D++ U)9"))));
        for (job, thread) in &hopeless {
            while on("progress", job).is_null() && !thread.is_finished() {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
        }
        let third = solve("three", "R");
        let cancelled = hopeless.map(|(job, thread)| (on("cancel", job), thread.join().unwrap()));
        assert!(third["error"]["message"].as_str().unwrap().contains("under way"));
        assert!(cancelled.iter().all(|(was_running, reply)| was_running == true && reply["optimal"] != true));
    });
    assert_eq!(solve("three", "R")["solution"], "R'");
}

#[cfg(feature = "cli")]
mod server {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpStream;
    use std::process::{Child, Command, Stdio};

    struct Server(Child, String);

    impl Server {
        fn start() -> Self {
            let mut command = Command::new(env!("CARGO_BIN_EXE_polytwist"));
            command.args(["explore", "-q", "--no-open", "--no-cache", "--port", "0"]);
            let mut server = Self(command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
            let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
            server.1 = line.trim_start_matches("http://").trim_end_matches('/').into();
            server
        }

        /// The status of a request, in which `OWN` stands for the server's address.
        fn status(&self, head: &str, body: &str) -> u16 {
            let mut stream = TcpStream::connect(&self.1).unwrap();
            stream.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
            write!(stream, "{}\r\n\r\n{body}", head.replace("OWN", &self.1).replace('|', "\r\n")).unwrap();
            BufReader::new(stream).lines().next().unwrap().unwrap()[9..12].parse().unwrap()
        }
    }

    impl Drop for Server {
        fn drop(&mut self) {
            self.0.kill().unwrap();
            self.0.wait().unwrap();
        }
    }

    #[test]
    fn stalled_requests_hold_up_no_other_and_time_out() {
        let server = Server::start();
        let stall = |_| {
            let mut stream = TcpStream::connect(&server.1).unwrap();
            let head = "POST /api HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: 99999";
            write!(stream, "{head}\r\nHost: {}\r\n\r\n{{", server.1).unwrap();
            stream
        };
        let stalled: Vec<TcpStream> = (0..20).map(stall).collect();
        assert_eq!(server.status("GET / HTTP/1.1|Host: OWN", ""), 200);
        for stream in stalled {
            let status = BufReader::new(stream).lines().next().unwrap().unwrap();
            assert!(status.contains("408"), "{status}");
        }
    }

    #[test]
    fn it_answers_only_its_own_page() {
        let server = Server::start();
        assert!(server.1.starts_with("127.0.0.1:"));
        let post = "POST /api HTTP/1.1|Host: OWN|Content-Type: application/json";
        let cases = [
            ("GET / HTTP/1.1|Host: OWN".to_owned(), 200),
            (format!("GET /main.js HTTP/1.1|Host: {}", server.1.replace("127.0.0.1", "localhost")), 200),
            ("GET / HTTP/1.1".into(), 403),
            ("GET / HTTP/1.1|Host: other.test".into(), 403),
            ("GET / HTTP/1.1|Host: OWN.other.test".into(), 403),
            ("GET /../Cargo.toml HTTP/1.1|Host: OWN".into(), 404),
            ("PUT / HTTP/1.1|Host: OWN".into(), 405),
            (format!("{post}|Content-Length: 2|Origin: http://OWN"), 200),
            (format!("{post}|Content-Length: 2|Origin: http://other.test"), 403),
            (format!("{post}|Content-Length: 2|Origin: null"), 403),
            (format!("{post}|Content-Length: 99999999999"), 413),
            ("POST /api HTTP/1.1|Host: OWN|Content-Type: text/plain|Content-Length: 2".into(), 415),
        ];
        for (head, status) in cases {
            assert_eq!(
                server.status(&head, if head.starts_with("POST") { "{}" } else { "" }),
                status,
                "{head}"
            );
        }
    }

    #[test]
    fn a_port_in_use_is_bad_input() {
        let server = Server::start();
        let port = server.1.rsplit(':').next().unwrap();
        assert_cmd::cargo::cargo_bin_cmd!().args(["explore", "--no-open", "--port", port]).assert().code(2);
    }
}

#[test]
fn the_boxes_are_read_as_the_command_line_reads_text() {
    let explorer = explorer();
    let frame = |position: Value| ask(&explorer, "3x3x3", json!({ "ask": "frame", "position": position }));
    let facelets = frame(json!({ "alg": "R U" }))["facelets"].take();
    assert_eq!(frame(json!({ "setup": facelets, "alg": "U' R'" }))["solved"], true);
    assert_eq!(frame(json!({ "alg": facelets }))["fault"]["field"], "alg");
    assert_eq!(frame(json!({ "setup": "cube.json" }))["fault"]["field"], "setup");
    let linked = frame(json!({ "alg": "https://alpha.twizzle.net/edit/?setup-alg=R&alg=U" }));
    assert_eq!((&linked["facelets"], &linked["length"]), (&facelets, &json!(1)));
    assert_eq!(
        frame(json!({ "alg": "U Rs" }))["notes"],
        json!({ "setup": [], "alg": ["read `Rs` as `R s`"] })
    );
}

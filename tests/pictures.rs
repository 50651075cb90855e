//! Pictures, checked against cubing.js's layout and against the facelets that `apply` prints.
#![cfg(feature = "cli")]

use std::collections::{BTreeMap, BTreeSet};

use assert_cmd::cargo::cargo_bin_cmd;
use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::Document;

const GREY: &str = "#808080";
const CUBE: [(char, &str); 6] = [
    ('U', "#ffffff"),
    ('R', "#ff0000"),
    ('F', "#44ee00"),
    ('D', "#f4f400"),
    ('L', "#ff8000"),
    ('B', "#2266ff"),
];
const SOLIDS: [(&str, usize); 5] =
    [("pyraminx", 36), ("3x3x3", 54), ("fto", 72), ("megaminx", 132), ("i v 0.85", 140)];

struct Sticker {
    id: String,
    fill: String,
    face: String,
    middle: (f64, f64),
}

fn bytes(words: &[&str]) -> Vec<u8> {
    cargo_bin_cmd!().arg("--no-cache").args(words).assert().success().get_output().stdout.clone()
}

fn run(words: &[&str]) -> String {
    String::from_utf8(bytes(words)).unwrap()
}

fn refusal(words: &[&str]) -> String {
    String::from_utf8(cargo_bin_cmd!().args(words).assert().code(2).stdout("").get_output().stderr.clone())
        .unwrap()
}

fn stickers(words: &[&str]) -> Vec<Sticker> {
    let svg = run(words);
    let document = Document::parse(&svg).unwrap();
    let polygons = document
        .descendants()
        .filter(|node| node.has_tag_name("polygon") && node.attribute("class") == Some("sticker"));
    polygons
        .map(|node| {
            let numbers: Vec<f64> =
                node.attribute("points").unwrap().split(' ').map(|number| number.parse().unwrap()).collect();
            let mean = |first: usize| {
                numbers.iter().skip(first).step_by(2).sum::<f64>() * 2.0 / numbers.len() as f64
            };
            let title = node.parent().unwrap().children().find(|node| node.has_tag_name("title"));
            Sticker {
                id: node.attribute("id").unwrap_or_default().into(),
                fill: node.attribute("style").unwrap().trim_start_matches("fill: ").into(),
                face: title.and_then(|title| title.text()).unwrap_or_default().trim().into(),
                middle: (mean(0), mean(1)),
            }
        })
        .collect()
}

fn fills(words: &[&str]) -> BTreeMap<String, String> {
    stickers(words).into_iter().map(|sticker| (sticker.id, sticker.fill)).collect()
}

fn count(words: &[&str], colour: &str) -> usize {
    stickers(words).iter().filter(|sticker| sticker.fill == colour).count()
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().trim().into()).collect()
}

/// A cube's net, read as a person would: face by face and row by row.
fn read_net(words: &[&str]) -> String {
    let mut stickers = stickers(words);
    stickers.sort_by_key(|sticker| {
        ("URFDLB".find(&sticker.face), sticker.middle.1 as i64, sticker.middle.0 as i64)
    });
    stickers.iter().map(|sticker| CUBE.iter().find(|(_, fill)| *fill == sticker.fill).unwrap().0).collect()
}

fn file(folder: &tempfile::TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn nets_have_their_faces_where_cubing_js_has_them() {
    let known = [
        [("F", 400, 170), ("D", 400, 330), ("L", 261, 90)],
        [("U", 320, 90), ("L", 160, 250), ("B", 640, 250)],
        [("F", 354, 117), ("BB", 446, 383), ("U", 539, 437)],
        [("F", 212, 270), ("BF", 588, 230), ("I", 713, 270)],
        [("U", 152, 148), ("K", 577, 230), ("N", 648, 352)],
    ];
    for ((puzzle, total), faces) in SOLIDS.into_iter().zip(known) {
        let stickers = stickers(&["--svg", puzzle]);
        assert_eq!(
            stickers.iter().map(|sticker| &sticker.id).collect::<BTreeSet<_>>().len(),
            total,
            "{puzzle}"
        );
        for (face, x, y) in faces {
            let own: Vec<_> = stickers.iter().filter(|sticker| sticker.face == face).collect();
            let mean = |of: fn(&&Sticker) -> f64| own.iter().map(of).sum::<f64>() / own.len() as f64;
            let miss = (mean(|sticker| sticker.middle.0) - f64::from(x))
                .hypot(mean(|sticker| sticker.middle.1) - f64::from(y));
            assert!(miss < 2.0, "{puzzle} {face} is {miss} away");
        }
    }
}

#[test]
fn a_net_shows_the_position() {
    let after_r = "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB";
    assert_eq!(read_net(&["--svg", "--alg", "R", "3x3x3"]), after_r);
    assert_eq!(
        read_net(&["--svg", "--case", "F U R'", "--alg", "F U", "3x3x3"]),
        read_net(&["--svg", "--alg", "R U' F' F U", "3x3x3"])
    );
    assert_eq!(read_net(&["--svg", "--facelets", after_r, "3x3x3"]), after_r);
    let alg = "Rw U2 2F' x D";
    let applied: serde_json::Value = serde_json::from_str(&run(&["apply", "--json", "5x5x5", alg])).unwrap();
    assert_eq!(read_net(&["--svg", "--alg", alg, "5x5x5"]), applied["facelets"]);
    let corner = fills(&["--svg", "3x3x3"]);
    assert_eq!(
        [0, 1, 2].map(|twist| &*corner[&format!("CORNERS-l0-o{twist}")]),
        [CUBE[0].1, CUBE[1].1, CUBE[2].1]
    );
}

#[test]
fn a_scrambled_net_is_that_of_the_scramble() {
    let scramble = run(&["scramble", "--seed", "7", "skewb"]);
    let drawn = fills(&["--svg", "--scramble", "1", "--seed", "7", "skewb"]);
    assert_eq!(drawn, fills(&["--svg", "--alg", &scramble, "skewb"]));
    assert_ne!(drawn, fills(&["--svg", "skewb"]));
}

#[test]
fn a_solid_view_shows_the_near_faces_as_the_net_does() {
    for (puzzle, total) in SOLIDS {
        let scrambled = |view| fills(&[view, "--scramble", "1", "--seed", "1", puzzle]);
        let (net, solid) = (scrambled("--svg"), scrambled("--3d"));
        assert!((total / 4..=total / 2).contains(&solid.len()), "{puzzle} shows {}", solid.len());
        assert!(solid.iter().all(|(id, fill)| net[id] == *fill), "{puzzle}");
    }
    let faces: BTreeSet<String> =
        stickers(&["--3d", "3x3x3"]).into_iter().map(|sticker| sticker.face).collect();
    assert_eq!(Vec::from_iter(faces), ["F", "R", "U"]);
}

#[test]
fn what_does_not_matter_is_grey() {
    assert_eq!(count(&["--svg", "--nocorners", "--alg", "R U", "3x3x3"], GREY), 24);
    assert_eq!(count(&["--svg", "--grayedges", "megaminx"], GREY), 60);
    assert_eq!(count(&["--svg", "--only", "DF,DR,DB,DL", "3x3x3"], GREY), 46);
    assert_eq!(fills(&["--svg", "--ignore", "UF", "--alg", "U", "3x3x3"])["EDGES-l3-o0"], GREY);
}

#[test]
fn the_top_view_shows_a_last_layer_case() {
    let sune = [
        "--view",
        "top",
        "--case",
        "R U R' U R U2 R'",
        "--only",
        "U",
        "--orient-only",
        "UF,UR,UB,UL,URF,UBR,ULB,UFL",
        "3x3x3",
    ];
    let stickers = stickers(&sune);
    let white_on = |face: &str| {
        stickers.iter().filter(|sticker| sticker.face == face && sticker.fill == "#ffffff").count()
    };
    assert_eq!((stickers.len(), count(&sune, GREY)), (21, 12));
    assert_eq!(["U", "F", "R", "B", "L"].map(white_on), [6, 1, 1, 1, 0]);
}

#[test]
fn an_oriented_centre_shows_its_turn() {
    let centre = |alg| {
        let fills = fills(&["--svg", "--orientcenters", "--alg", alg, "3x3x3"]);
        (0..4).position(|twist| fills[&format!("CENTERS-l0-o{twist}")] != "#ffffff")
    };
    assert_eq!(["", "U", "U'"].map(centre), [Some(0), Some(1), Some(3)]);
}

#[test]
fn labels_number_every_sticker_in_svg_and_png() {
    let numbers: BTreeSet<usize> =
        texts(&run(&["--svg", "--labels", "megaminx"])).iter().map(|text| text.parse().unwrap()).collect();
    assert_eq!(numbers, (1..=132).collect());
    let png = |more: &[&str]| {
        Pixmap::decode_png(&bytes(&[&["--png", "--size", "800", "3x3x3"], more].concat())).unwrap()
    };
    let (plain, labelled) = (png(&[]), png(&["--labels"]));
    let front_centre = |pixmap: &Pixmap| {
        (305..335)
            .flat_map(|x| (235..265).map(move |y| (x, y)))
            .map(|(x, y)| pixmap.pixel(x, y).unwrap().green())
            .min()
    };
    assert_eq!((plain.width(), plain.height(), front_centre(&plain)), (800, 500, Some(0xee)));
    assert!(front_centre(&labelled) < Some(0x40));
}

#[test]
fn colours_are_named_by_face() {
    let words = ["--svg", "--colors", "u=yellow, D=#FFF,F=00aa00", "3x3x3"];
    assert_eq!(["#ffff00", "#ffffff", "#00aa00"].map(|colour| count(&words, colour)), [9; 3]);
    assert!(refusal(&["--svg", "--colors", "U=yelow", "3x3x3"]).contains("  ^^^^^"));
    assert!(refusal(&["--svg", "--colors", "Q=red", "3x3x3"]).contains("no face `Q`"));
}

/// CIELAB as an eye with one kind of cone missing sees it (Machado, Oliveira and Fernandes, 2009).
fn as_seen(fill: &str, eye: &[[f64; 3]; 3]) -> [f64; 3] {
    let times = |matrix: &[[f64; 3]; 3], by: [f64; 3]| {
        matrix.map(|row| (0..3).map(|index| row[index] * by[index]).sum::<f64>().clamp(0.0, 1.0))
    };
    let channels = [1, 3, 5].map(|at| f64::from(u8::from_str_radix(&fill[at..at + 2], 16).unwrap()) / 255.0);
    let linear = channels
        .map(|value| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) });
    let white = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]];
    let [x, y, z] = times(&white, times(eye, linear))
        .map(|value| if value > 0.008856 { value.cbrt() } else { 7.787 * value + 16.0 / 116.0 });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

#[test]
fn the_colour_blind_set_stays_distinct_to_each_kind_of_eye() {
    let eyes = [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    let least_gap = |words: &[&str]| {
        let colours: BTreeSet<String> = fills(words).into_values().collect();
        let pairs = colours
            .iter()
            .flat_map(|one| colours.iter().filter(move |other| *other > one).map(move |other| (one, other)));
        let gaps = pairs
            .flat_map(|(one, other)| eyes.iter().map(move |eye| (as_seen(one, eye), as_seen(other, eye))));
        gaps.map(|(one, other)| (0..3).map(|axis| (one[axis] - other[axis]).powi(2)).sum::<f64>().sqrt())
            .fold(f64::MAX, f64::min)
    };
    assert!(least_gap(&["--svg", "3x3x3"]) < 15.0);
    for (puzzle, _) in SOLIDS {
        assert!(least_gap(&["--svg", "--colors", "colorblind", puzzle]) > 15.0, "{puzzle}");
    }
}

#[test]
fn an_animation_names_its_moves_and_starts_where_it_should() {
    for view in ["--svg", "--3d"] {
        assert_eq!(texts(&run(&[view, "--animate", "--alg", "[R, U2]", "3x3x3"])), ["R", "U2", "R'", "U2'"]);
        assert_eq!(
            fills(&[view, "--animate", "--case", "R U", "fto"]),
            fills(&[view, "--case", "R U", "fto"])
        );
    }
    let played = texts(&run(&["--animate", "--scramble", "1", "--seed", "3", "pyraminx"])).join(" ");
    assert_eq!(
        fills(&["--alg", &played, "pyraminx"]),
        fills(&["--svg", "--scramble", "1", "--seed", "3", "pyraminx"])
    );
    assert!(refusal(&["--animate", "--alg", "(R U)9999999", "3x3x3"]).contains("at most"));
    assert!(refusal(&["--animate", "3x3x3"]).contains("needs moves"));
}

const SWAP: &str = "Set <A&B> 3 1\nSolved\n<A&B>\n1 2 3\nEnd\nMove S\n<A&B>\n2 1 3\nEnd\n";

#[test]
fn a_puzzle_with_no_shape_is_a_grid_or_a_ring() {
    let folder = tempfile::tempdir().unwrap();
    let puzzle = file(&folder, "swap.tws", SWAP);
    assert_eq!(texts(&run(&["--svg", "--alg", "S", &puzzle])), ["2", "1", "3", "<A&B>"]);
    assert_eq!(texts(&run(&["--svg", "--alg", "1", "triangle"]))[..6], ["A", "B", "C", "↓", "↓", "↑"]);
    assert!(refusal(&["--3d", &puzzle]).contains("only a puzzle built from cuts"));
}

#[test]
fn our_own_net_serves_as_the_picture_of_an_export() {
    let folder = tempfile::tempdir().unwrap();
    let puzzle = file(&folder, "fto.json", &run(&["--kpuzzle", "fto"]));
    let picture = file(&folder, "fto.svg", &run(&["--svg", "fto"]));
    assert_eq!(
        fills(&["--picture", &picture, "--alg", "R U F'", &puzzle]),
        fills(&["--alg", "R U F'", "fto"])
    );
}

#[test]
fn a_users_picture_gives_shapes_and_colours_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let drawn = r##"
        <?xml version="1.0"?>
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 10" onload="alert(1)">
          <script>alert(2)</script><style>.last { fill: blue }</style>
          <defs><rect id="tile" width="10" height="10"/></defs>
          <a href="javascript:alert(3)"><use id="LETTERS-l0-o0" href="#tile" fill="red"/></a>
          <circle id="LETTERS-l1-o0" cx="15" cy="5" r="5" style="fill: lime" onclick="alert(4)"/>
          <g id="LETTERS-l2-o0" class="last" transform="translate(20)"><use href="#tile"/></g>
          <use data-copy-id="LETTERS-l0-o0" href="#tile" x="30"/>
        </svg>"##;
    let words = ["--picture", &file(&folder, "own.svg", drawn), "--alg", "1", "triangle"];
    let found: Vec<_> =
        stickers(&words).into_iter().map(|sticker| (sticker.middle.0 as i64 / 200, sticker.fill)).collect();
    assert_eq!(
        found,
        [(0, "#00ff00"), (1, "#ff0000"), (2, "#0000ff"), (3, "#00ff00")]
            .map(|(place, fill)| (place, fill.to_owned()))
    );
    assert!(!run(&words).contains("alert"));

    let refused = |text: String| refusal(&["--picture", &file(&folder, "bad.svg", &text), "triangle"]);
    assert!(refused(drawn.replace("l1-o0", "l3-o0")).contains("bad.svg:7:"));
    assert!(refused(drawn.replace("</defs>", "</g>")).contains("bad.svg:5:"));
    assert!(refused(drawn.replace("LETTERS", "OTHER")).contains("such as `LETTERS-l0-o0`"));
    refused(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\">{}{}</svg>",
        "<g>".repeat(50_000),
        "</g>".repeat(50_000)
    ));
}

#[test]
fn output_replaces_only_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let (puzzle, net) = (file(&folder, "swap.tws", SWAP), file(&folder, "net.svg", ""));
    refusal(&["--svg", "--output", &puzzle, "3x3x3"]);
    assert_eq!(std::fs::read_to_string(&puzzle).unwrap(), SWAP);
    assert_eq!(run(&["--output", &net, "3x3x3"]), "");
    refusal(&["--picture", &net, "--alg", "R", "--output", &net, "3x3x3"]);
    assert_eq!(std::fs::read_to_string(&net).unwrap(), run(&["--svg", "3x3x3"]));
    assert!(refusal(&["--ss", "--only", "UF", "3x3x3"]).contains("for pictures only"));
}

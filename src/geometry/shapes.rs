//! The five solids as data: the names, neighbours and colours that people's algs and files rely on.

use super::Shape;

/// Everything about a solid that is convention and not geometry. All names here are prefix-free.
#[derive(Debug)]
pub(crate) struct Conventions {
    /// The number of faces at a vertex.
    pub valence: usize,
    /// A row for each face: its name; its name on a puzzle with face cuts; its facelet letter; its
    /// colour; the neighbour to which an oriented centre points; then its neighbours, clockwise.
    pub faces: &'static [&'static str],
    /// The face, vertex and edge axes, each as its two grips. A name starts with its marked face.
    pub axes: [&'static str; 3],
    /// The order of slots, where it is not that of the axes.
    pub slot_order: &'static str,
    /// The faces of a facelet string, where their order is not that of the rows.
    pub facelet_order: &'static str,
    /// The grip that is up in a solid view. Face `F` is in front.
    pub up: &'static str,
    /// The neighbour of `F` that is straight above (`^`) or below (`v`) it in the net, then its folds.
    pub net: &'static str,
}

pub(crate) fn table(shape: Shape) -> &'static Conventions {
    [&TETRAHEDRON, &CUBE, &OCTAHEDRON, &DODECAHEDRON, &ICOSAHEDRON][shape as usize]
}

const TETRAHEDRON: Conventions = Conventions {
    valence: 3,
    faces: &[
        "F F F 44ee00 D  D L R",
        "D D D f4f400 F  L F R",
        "L L L ff0000 R  R F D",
        "R R R 2266ff L  D F L",
    ],
    axes: ["F/DLR D/FRL L/DRF R/DFL", "DRF/L DFL/R DLR/F FRL/D", "DF/RL LF/RD DL/FR"],
    slot_order: "",
    facelet_order: "",
    up: "FRL",
    net: "vD F-D F-L F-R",
};

const CUBE: Conventions = Conventions {
    valence: 3,
    faces: &[
        "F F F 44ee00 U  D L U R",
        "D D D f4f400 F  B L F R",
        "L L L ff8000 U  B U F D",
        "B B B 2266ff U  U L D R",
        "U U U ffffff B  B R F L",
        "R R R ff0000 U  B D F U",
    ],
    axes: ["F/B D/U L/R", "DRF/UBL DFL/URB DBR/ULF DLB/UFR", "DF/UB FL/BR DB/UF DL/UR BL/FR UL/DR"],
    slot_order: "URF UBR ULB UFL DFR DLF DBL DRB UF UR UB UL DF DR DB DL FR FL BR BL U L F R B D",
    facelet_order: "URFDLB",
    up: "U",
    net: "^U F-U F-L F-R F-D R-B",
};

const OCTAHEDRON: Conventions = Conventions {
    valence: 4,
    faces: &[
        "F  F  F 44ee00 D   D L R",
        "D  D  D f4f400 F   BL F BR",
        "L  L  L 8800dd U   U F BL",
        "BL BL X ff8000 D   L D BB",
        "R  R  R ff0000 U   BR F U",
        "U  U  U ffffff BB  R L BB",
        "BR BR Y 888888 D   BB D R",
        "BB B  B 2266ff U   U BL BR",
    ],
    axes: [
        "F/BB D/U L/BR BL/R",
        "DBRRF/UBBBLL DFLBL/URBRBB DBLBBBR/ULFR",
        "FD/UBB FL/BRBB BLD/UR FR/BLBB UL/BRD BLL/BRR",
    ],
    slot_order: "",
    facelet_order: "",
    up: "U",
    net: "vD F-D F-L F-R D-BR BR-BB BB-BL BB-U",
};

const DODECAHEDRON: Conventions = Conventions {
    valence: 3,
    faces: &[
        "U  U  U ffffff F   F L BL BR R",
        "F  F  F 008800 U   L U R C A",
        "L  L  L 8800dd A   BL U F A I",
        "BL BL X f4f400 U   BR U L I BF",
        "BR BR Y 0000ff U   R U BL BF E",
        "R  R  R ff0000 C   C F U BR E",
        "C  FR C e8d0a0 D   A F R E D",
        "A  FL A 3399ff D   I L F C D",
        "I  DL I ff8000 BL  BL L A D BF",
        "BF B  B 99ff00 D   BR BL I D E",
        "E  DR E ff66cc BR  R BR BF D C",
        "D  D  D 888888 BF  A C E BF I",
    ],
    axes: [
        "U/D F/BF L/E BL/C BR/A R/I",
        "UFR/DIBF ULF/DBFE AFL/BREBF UBLL/DEC ILBL/RCE UBRBL/DCA BFBLBR/FAC URBR/DAI CRF/BLBFI EBRR/LIA",
        "UF/BFD UL/ED FL/EBF UBL/CD BLL/EC UBR/AD FR/IBF BRBL/AC UR/ID CF/BLBF AL/EBR BRR/IA CR/IBL FA/BFBR IL/ER",
    ],
    slot_order: "",
    facelet_order: "",
    up: "U",
    net: "^U F-U F-L F-R F-C F-A R-E E-BF BF-BR BF-BL BF-I BF-D",
};

const ICOSAHEDRON: Conventions = Conventions {
    valence: 5,
    faces: &[
        "R R R f4f400 C  C F E",
        "L L L 8800dd A  P F A",
        "G G G ff0000 E  J E U",
        "U U U ffffff F  G F Q",
        "H H H 3399ff I  D C I",
        "C C C d41f69 R  H A R",
        "I I I 7d3b11 H  H E S",
        "O O O 292929 N  K P N",
        "F F F 008800 U  L U R",
        "P P P ff8000 Q  O Q L",
        "A A A 007a89 L  L C N",
        "N N N 980000 O  O A D",
        "M M M ff66cc K  K J Q",
        "J J J 5ec4b6 S  S G M",
        "E E E 5c5c5c G  G I R",
        "Q Q Q 0000ff P  U P M",
        "B B B 44ee00 D  K D S",
        "D D D aaaaaa B  N H B",
        "S S S b9a1ff J  I J B",
        "K K K e8d0a0 M  M O B",
    ],
    axes: [
        "R/K L/S G/N U/D H/Q C/M I/P O/E F/B A/J",
        "FREGU/OKBDN HIERC/MKOPQ FLACR/BKMJS NALPO/JGEIS FUQPL/IHDBS UGJMQ/DHCAN",
        "ER/KO CR/KM AL/SJ FR/KB PL/SI UG/ND UQ/HD FL/SB JG/NA HI/PQ EG/NO FU/DB HC/MQ CA/JM EI/PO",
    ],
    slot_order: "",
    facelet_order: "",
    up: "UGJMQ",
    net: "^U F-U F-L F-R L-A R-C R-E E-G E-I I-H I-S S-J S-B B-D B-K K-M K-O O-N O-P P-Q",
};

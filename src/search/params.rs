//! Every search parameter, declared once with its value and range.
//!
//! Each is a function. It returns a constant, unless the `spsa` feature makes it a UCI option.
//! Margins are in centipawns, and reductions in 1024ths of a ply. A tune may move a parameter at
//! any time control, unless `Slow` or `Never` follows its range.

/// The games that a tune needs, if it is to move a parameter.
#[cfg(feature = "spsa")]
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Pace {
    Fast,
    /// Fast games mislead about extensions and thresholds of depth.
    Slow,
    /// Games say nothing of mates, fortresses, threads or the limits of the clock.
    Never,
}

/// A parameter that can be set while the engine runs.
#[cfg(feature = "spsa")]
pub struct Parameter {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    pub pace: Pace,
    pub value: &'static std::sync::atomic::AtomicI32,
}

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $min:literal..=$max:literal $(, $pace:ident)?;)+) => {
        $(
            const _: () = assert!($min <= $default && $default <= $max);

            $(#[$doc])*
            #[inline(always)]
            pub fn $name() -> i32 {
                #[cfg(feature = "spsa")]
                return values::$name.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(not(feature = "spsa"))]
                return $default;
            }
        )+

        #[cfg(feature = "spsa")]
        #[allow(non_upper_case_globals)]
        mod values {
            use std::sync::atomic::AtomicI32;
            $(pub static $name: AtomicI32 = AtomicI32::new($default);)+
        }

        #[cfg(feature = "spsa")]
        pub static ALL: &[Parameter] = &[$(Parameter {
            name: stringify!($name),
            default: $default,
            range: $min..=$max,
            pace: [$(Pace::$pace,)? Pace::Fast][0],
            value: &values::$name,
        }),+];
    };
}

parameters! {
    aspiration_depth = 4 in 2..=8, Slow;
    aspiration_window = 7 in 5..=40;
    /// In percent, after each failure.
    aspiration_growth = 47 in 20..=150;

    /// The evaluation fades to nothing over this many plies without progress.
    fade_plies = 200 in 150..=500, Never;

    /// Past this score at the root the game counts as decided, and the search turns to mates.
    decided_score = 400 in 200..=1000, Never;
    decided_reverse_futility_depth = 3 in 1..=9, Never;

    reverse_futility_depth = 9 in 4..=14, Slow;
    reverse_futility_margin = 63 in 30..=150;
    reverse_futility_improving = 73 in 0..=150;
    /// When a cheaper man attacks a piece.
    reverse_futility_threatened = 59 in -80..=160;
    /// In 128ths of the correction.
    reverse_futility_correction = 47 in 0..=256;
    reverse_futility_floor = 24 in 0..=80;
    razor_depth = 4 in 1..=7, Slow;
    razor_margin = 168 in 100..=600;
    null_depth = 3 in 2..=5, Slow;
    null_margin = 125 in 0..=300;
    null_margin_per_depth = 20 in 0..=40;
    /// More is needed when a cheaper man attacks a piece, since a pass would lose it.
    null_threatened = 120 in 0..=300;
    null_reduction = 4500 in 2500..=6000;
    null_reduction_per_depth = 294 in 100..=500;
    null_lead_per_ply = 145 in 80..=400;
    null_lead_most = 3 in 1..=8;
    null_verify_depth = 14 in 8..=24, Slow;
    probcut_depth = 5 in 4..=8, Slow;
    probcut_margin = 174 in 80..=350;
    probcut_reduction = 5 in 3..=5;
    iir_depth = 4 in 2..=8, Slow;
    /// A node whose parent was reduced by this many plies gets a ply back if the move turned out well.
    hindsight_reduction = 2 in 1..=5;
    /// It loses a ply if the reduced move cost its side this much.
    hindsight_margin = 82 in 20..=200;

    /// In an ending, moves that fall this far short of the evaluation keep the rest from being pruned.
    only_move_margin = 150 in 30..=400, Never;
    /// In hundredths of a move: how many are searched at no depth, and for each unit of its square.
    late_move_base = 365 in 100..=800;
    late_move_growth = 72 in 50..=200;
    /// The percentage of them that is searched when the evaluation is not improving.
    late_move_worsening = 52 in 25..=100;
    /// In 4096ths of them, for each centipawn that the evaluation is above alpha.
    late_move_lead = 14 in 0..=32;
    /// In 1024ths of the history score: how much deeper a quiet move is judged to be searched.
    prune_history = 89 in -150..=300;
    futility_depth = 8 in 3..=12, Slow;
    futility_base = 74 in 30..=300;
    futility_margin = 53 in 40..=200;
    futility_history_divisor = 233 in 100..=1000;
    noisy_futility_depth = 6 in 2..=10, Slow;
    noisy_futility_margin = 126 in 40..=250;
    history_prune_depth = 5 in 2..=8, Slow;
    history_prune_margin = 3100 in 1000..=9000;
    quiet_see_margin = 19 in 8..=60;
    noisy_see_margin = 101 in 40..=180;
    noisy_see_history_divisor = 44 in 16..=256;
    quiescence_futility = 112 in 40..=300;
    /// The most that the evaluation makes of a piece, in percent of its exchange value.
    quiescence_victim = 157 in 100..=250;
    quiescence_see = 47 in 0..=150;
    quiescence_moves = 2 in 2..=8;

    /// In percent of the iteration's depth: no extension makes a line longer than this.
    extension_limit = 160 in 110..=250, Slow;
    /// Nothing is extended after this many plies of the search without a capture or a pawn move.
    shuffling_plies = 6 in 4..=20, Slow;
    singular_depth = 6 in 4..=10, Slow;
    singular_entry_slack = 3 in 1..=5, Slow;
    /// In sixteenths of a centipawn for each ply.
    singular_margin = 18 in 6..=48, Slow;
    /// What a former PV node adds to that, off the PV.
    singular_was_pv = 12 in 0..=32, Slow;
    double_extension_margin = 10 in 0..=60, Slow;
    triple_extension_margin = 70 in 30..=250, Slow;

    lmr_base = 726 in 0..=1600;
    lmr_slope = 471 in 250..=650;
    lmr_noisy = 1480 in 0..=2500;
    lmr_off_pv = 675 in 0..=2000;
    lmr_was_pv = 1170 in 0..=2000;
    lmr_cut_node = 1284 in 0..=2500;
    lmr_worsening = 710 in 0..=2000;
    lmr_check = 751 in 0..=2000;
    lmr_noisy_tt_move = 820 in 0..=2000;
    lmr_easy_cutoffs = 639 in 0..=2000;
    /// In 1024ths of the history score.
    lmr_quiet_history = 82 in 30..=300;
    lmr_noisy_history = 140 in 30..=300;
    /// For each centipawn of correction: a misjudged position deserves a closer look.
    lmr_correction = 6 in 0..=25;
    /// Helpers reduce more or less than the main thread, in steps of this.
    lmr_thread_step = 200 in 0..=600, Never;
    /// A first move without the TT's word loses a ply if LMR would take this much from it.
    first_move_reduction = 2320 in 1000..=5000;
    deeper_margin = 62 in 10..=120;
    deeper_margin_per_depth = 3 in 0..=8;
    shallower_margin = 11 in 0..=30;

    bonus_per_depth = 234 in 80..=450;
    bonus_offset = 39 in 0..=300;
    bonus_most = 2088 in 800..=4000;
    penalty_per_depth = 360 in 80..=500;
    penalty_offset = 58 in 0..=300;
    penalty_most = 1530 in 800..=4000;
    /// In 128ths: what is left of the penalty after each quiet move.
    penalty_left = 115 in 96..=128;
    wide_cutoff_margin = 117 in 30..=250;
    /// In percent of a quiet move's bonus or penalty, for a noisy move.
    noisy_share = 94 in 30..=200;
    /// In 96ths: how much the sum of a move's continuation entries damps each one's update.
    continuation_damping = 46 in 12..=72;
    /// In percent of the bonus, for the move of a TT cutoff and for one that was searched again.
    tt_cutoff_share = 70 in 0..=150;
    research_share = 61 in 0..=150;
    /// In percent of the bonus, for the move that led to a node where nothing worked.
    refutation_share = 65 in 0..=150;
    /// For each centipawn that a quiet move changed the evaluation by.
    swing_bonus = 7 in 0..=20;
    swing_offset = 22 in 0..=80;
    swing_most = 117 in 40..=300;

    /// The weights of a quiet move's histories, in 128ths.
    history_butterfly = 141 in 32..=256;
    history_last_move = 124 in 32..=256;
    history_second_last_move = 80 in 32..=256;
    history_earlier_moves = 54 in 0..=192;
    history_structure = 75 in 0..=192;

    /// For each centipawn that a capture takes, and for each that it puts on a defended square.
    order_victim = 20 in 4..=40;
    order_risk = 7 in 0..=24;
    order_recapture = 3456 in 0..=12000;
    order_noisy_escape = 5200 in 0..=16000;
    order_see_divisor = 50 in 16..=128;
    /// What each of the traits in `tactics.rs` adds to a quiet move's priority, or takes from it.
    order_escape = 21600 in 0..=45000;
    order_rescue = 13600 in 0..=30000;
    order_loss = 25600 in 0..=50000;
    order_pawn_loss = 7000 in 0..=30000;
    order_contested = 7200 in 0..=20000;
    order_desertion = 9000 in 0..=25000;
    order_check = 15200 in 0..=35000;
    order_attack = 9600 in 0..=20000;
    order_guard = 12800 in 0..=30000;
    order_runner = 5600 in 0..=20000;
    order_killer = 12400 in 0..=30000;

    /// The weights of the corrections, in 128ths.
    correction_pawn = 57 in 0..=160;
    correction_pieces = 37 in 0..=160;
    correction_minors = 46 in 0..=160;
    correction_majors = 53 in 0..=160;
    correction_threats = 30 in 0..=160;
    correction_last_move = 57 in 0..=160;
    correction_last_two_moves = 63 in 0..=160;
    correction_rate = 14 in 2..=20;

    /// The clock is spread over this many moves at the start, and one fewer every few moves.
    time_horizon = 29 in 15..=45, Never;
    time_horizon_fall = 4 in 2..=12, Never;
    time_horizon_least = 16 in 10..=25, Never;
    /// The moves that are added to that when there is no increment.
    time_horizon_sudden_death = 12 in 5..=25, Never;
    /// The hard limit is this many soft limits, but at most this percentage of the clock.
    time_hard_per_soft = 5 in 3..=8, Never;
    time_most = 75 in 40..=80, Never;
    /// In percent of the soft limit, when the best move took all the nodes and when it took none.
    time_sure = 61 in 20..=100;
    time_unsure = 260 in 120..=350;
    /// In percent, when the best move has just changed.
    time_unstable = 161 in 100..=250;
    time_stable = 85 in 50..=100;
    /// The percentage of that doubt which is left after each iteration with the same best move.
    time_doubt_left = 65 in 30..=90;
    /// In thousandths, for each centipawn that the score has fallen in this search and since the last.
    time_falling = 11 in 0..=30;
    time_fallen = 8 in 0..=30;
    /// In percent: the limits of what a rising or falling score does.
    time_trend_least = 80 in 50..=100;
    time_trend_most = 170 in 100..=220;
}

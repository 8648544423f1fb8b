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

    reverse_futility_depth = 11 in 4..=20, Slow;
    reverse_futility_margin = 56 in 10..=100;
    /// More for each ply where the TT knows the position.
    reverse_futility_tt_hit = 5 in 0..=30;
    reverse_futility_improving = 73 in 0..=150;
    /// When a cheaper man attacks a piece.
    reverse_futility_threatened = 59 in -80..=160;
    /// In 128ths of the correction.
    reverse_futility_correction = 47 in 0..=256;
    reverse_futility_floor = 24 in 0..=80;
    razor_depth = 4 in 1..=7, Slow;
    razor_margin = 224 in 100..=600;
    null_depth = 3 in 2..=5, Slow;
    null_margin = 115 in 0..=300;
    null_margin_per_depth = 9 in 0..=40;
    null_reduction = 6200 in 3500..=8000;
    null_reduction_per_depth = 330 in 100..=500;
    null_lead_per_ply = 145 in 80..=400;
    null_lead_most = 3 in 1..=8;
    null_verify_depth = 14 in 8..=24, Slow;
    probcut_depth = 5 in 3..=8, Slow;
    probcut_margin = 185 in 50..=250;
    probcut_improving = 22 in 0..=45;
    /// A TT lower bound this far above beta cuts off, though it is so many plies too shallow.
    probcut_tt_margin = 165 in 80..=400;
    probcut_tt_plies = 4 in 2..=6;
    /// The plies that a TT entry needs beyond the node's depth to fail high.
    tt_fail_high_plies = 0 in 0..=1, Slow;
    /// Up to this depth a TT cutoff must be of the kind that the node expects.
    tt_surprise_depth = 0 in 0..=8, Slow;
    /// Below this depth, the moves after one that raised alpha lose some plies.
    alpha_raise_depth = 0 in 0..=20, Slow;
    alpha_raise_reduction = 2 in 0..=3, Slow;
    probcut_reduction = 5 in 3..=5;
    iir_depth = 6 in 2..=8, Slow;
    /// A node whose parent was reduced by this many plies gets a ply back if the move turned out well.
    hindsight_reduction = 3 in 1..=5;
    /// It loses a ply if the reduced move cost its side this much.
    hindsight_margin = 82 in 20..=200;

    /// In an ending, moves that fall this far short of the evaluation keep the rest from being pruned.
    only_move_margin = 150 in 30..=400, Never;
    /// In hundredths of a move: how many are searched at no depth, and for each unit of its square.
    late_move_base = 453 in 100..=800;
    late_move_growth = 90 in 50..=200;
    /// The percentage of them that is searched when the evaluation is not improving.
    late_move_worsening = 52 in 25..=100;
    /// In 1024ths of the history score: how much deeper a quiet move is judged to be searched.
    prune_history = 89 in -150..=300;
    futility_depth = 11 in 3..=14, Slow;
    futility_base = 68 in 30..=300;
    futility_margin = 49 in 25..=120;
    futility_history_divisor = 233 in 100..=1000;
    noisy_futility_depth = 6 in 2..=10, Slow;
    noisy_futility_margin = 126 in 40..=250;
    history_prune_depth = 5 in 2..=8, Slow;
    history_prune_margin = 3869 in 1000..=9000;
    quiet_see_margin = 19 in 8..=60;
    noisy_see_margin = 101 in 40..=180;
    noisy_see_history_divisor = 44 in 16..=256;
    quiescence_futility = 112 in 40..=300;
    /// The most that the evaluation makes of a piece, in percent of its exchange value.
    quiescence_victim = 157 in 100..=250;
    quiescence_see = 47 in 0..=150;
    quiescence_moves = 2 in 2..=8;

    /// In percent of the iteration's depth: no extension makes a line longer than this.
    extension_limit = 220 in 110..=400, Slow;
    /// After this many plies of the search without progress, a second move of the same man is not extended.
    shuffling_plies = 12 in 4..=20, Never;
    /// A former PV node needs this much more than `singular_depth`.
    singular_pv_depth = 1 in 0..=2, Slow;
    singular_depth = 5 in 4..=10, Slow;
    singular_entry_slack = 3 in 1..=5, Slow;
    /// In 64ths of a centipawn for each ply, and what a former PV node off the PV adds.
    singular_margin = 26 in 10..=80, Slow;
    singular_was_pv = 26 in 0..=60, Slow;
    /// What the other moves of a node gain when its TT move is extended.
    singular_node_plies = 1 in 0..=1, Slow;
    /// What a TT move above beta loses if it is not singular.
    negative_extension = 3 in 1..=3, Slow;
    double_extension_margin = 14 in 0..=60, Slow;
    double_extension_pv = 75 in 20..=160, Slow;
    triple_extension_margin = 65 in 10..=150, Slow;
    triple_extension_pv = 90 in 30..=200, Slow;
    triple_extension_was_pv = 30 in 0..=90, Slow;
    /// What counts towards those margins: a quiet move, a node past the root's depth, and 128ths
    /// of the correction.
    extension_quiet = 12 in 0..=70, Slow;
    extension_far = 6 in 0..=50, Slow;
    extension_correction = 20 in 0..=160, Slow;

    lmr_base = 726 in 0..=1600;
    lmr_slope = 471 in 250..=650;
    lmr_noisy = 1480 in 0..=2500;
    lmr_off_pv = 675 in 0..=2000;
    lmr_was_pv = 1050 in 0..=3000, Slow;
    lmr_was_pv_above_alpha = 200 in 0..=2000, Slow;
    lmr_was_pv_deep = 300 in 0..=2000, Slow;
    lmr_no_tt_move = 550 in 0..=2000;
    /// At an all-node, the reduction grows by so many 128ths, divided by the depth plus one.
    lmr_all_node = 60 in 0..=256;
    lmr_cut_node = 2200 in 1000..=5000;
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
    /// A first move loses one ply, or two, if LMR would take this much from it.
    first_move_reduction = 2700 in 1000..=6000;
    first_move_double_reduction = 5000 in 3000..=8000;
    /// How much less that counts for a TT move.
    first_move_tt = 3000 in 1000..=6000;
    deeper_margin = 62 in 10..=120;
    deeper_margin_per_depth = 3 in 0..=8;
    shallower_margin = 11 in 0..=30;

    bonus_per_depth = 234 in 80..=450;
    bonus_offset = 39 in 0..=300;
    /// In 256ths, for each move that was tried before the best one.
    bonus_per_failure = 3 in 0..=24;
    bonus_most = 2088 in 800..=4000;
    penalty_per_depth = 299 in 80..=500;
    penalty_offset = 58 in 0..=300;
    penalty_most = 1278 in 800..=4000;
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
    /// In percent of the penalty, for a first move that is refuted.
    refuted_share = 75 in 0..=120;
    /// In percent of the bonus, for the quiet move that led to a node where nothing worked.
    fail_low_offset = 90 in 0..=200;
    fail_low_per_depth = 20 in 0..=50;
    /// In 4096ths of the move's history score, which makes its success less of a surprise.
    fail_low_history = 16 in 0..=50;
    fail_low_cut_node = 40 in 0..=150;
    fail_low_late_move = 70 in 0..=160;
    /// If the score fell `fail_low_margin` short of this node's evaluation, or of the parent's.
    fail_low_below_eval = 55 in 0..=140;
    fail_low_gain = 55 in 0..=140;
    fail_low_margin = 38 in 10..=100;
    /// The whole bonus for a noisy move that led there.
    fail_low_noisy_bonus = 700 in 0..=2000;
    /// For each centipawn that a quiet move changed the evaluation by.
    swing_bonus = 7 in 0..=20;
    swing_offset = 22 in 0..=80;
    swing_most = 117 in 40..=300;

    /// The weights of a quiet move's histories, in 128ths.
    history_butterfly = 87 in 32..=256;
    history_last_move = 138 in 32..=256;
    history_second_last_move = 132 in 32..=256;
    history_earlier_moves = 57 in 0..=192;
    history_structure = 54 in 0..=192;

    order_victim = 14 in 4..=32;
    order_see_divisor = 50 in 16..=128;
    order_escape = 8293 in 0..=25000;
    order_check = 5906 in 0..=20000;

    /// The weights of the corrections, in 128ths.
    correction_pawn = 57 in 0..=160;
    correction_pieces = 37 in 0..=160;
    correction_minors = 46 in 0..=160;
    correction_majors = 53 in 0..=160;
    correction_threats = 30 in 0..=160;
    correction_last_move = 57 in 0..=160;
    correction_last_two_moves = 63 in 0..=160;
    correction_rate = 11 in 2..=20;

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

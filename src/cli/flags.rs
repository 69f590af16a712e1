//! The command line's syntax.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum, value_parser};

use super::values::*;
use crate::solver::engine::IntSet;
use crate::solver::search::{Learning, Shard};
use crate::tools::{Least, Level};

const EXAMPLES: &str = "\
Examples:
  cpsolve example sudoku
  cpsolve sudoku.cp sudoku.txt --unique
  cpsolve magic_square.cp -D n=4 --count
  cpsolve hint sudoku.cp sudoku.txt
  cpsolve generate masyu.cp --size 8x8 --grade medium
  cpsolve grade 'https://puzz.link/p?nurikabe/4/4/k2g1m1'
  cpsolve alphametic \"SEND + MORE = MONEY\"

Exit status: 0 solved, 1 no solution, 2 error, 3 time limit, 4 not unique";

/// Solves puzzles and other constraint problems that are written as text.
#[derive(Parser)]
#[command(name = "cpsolve", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub input: ModelArgs,
    #[command(flatten)]
    pub solving: Solving,
    /// Print the model of a link, with its data in it, instead of solving it
    #[arg(long = "model", conflicts_with = "Solving", help_heading = "Links")]
    pub prints_model: bool,
    /// Print the puzzle's address at puzz.link or f-puzzles, instead of solving it
    #[arg(long, conflicts_with_all = ["Solving", "prints_model"], help_heading = "Links")]
    pub link: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Solve a word sum such as "SEND + MORE = MONEY"
    Alphametic(Alphametic),
    /// Compile a model, and report its errors, warnings and size
    Check(Check),
    /// List the examples, or write one into this folder with its data
    Example {
        /// Such as sudoku
        name: Option<String>,
    },
    /// Show a minimal set of constraints that conflict, in a model with no solution
    Explain(Tool),
    /// Give the easiest next step towards the solution, and its reasons
    Hint(Hint),
    /// Say how hard a puzzle is for a person, and why
    Grade(Grade),
    /// Draw a puzzle without its solution
    Draw(Draw),
    /// Make puzzles that have one solution and no clue to spare
    Generate(Generate),
    /// List the clues that a puzzle can spare, or a few that would make it unique
    Clues(Clues),
    /// Write graded puzzles and their solutions as pages to print
    ///
    /// It takes any number of models, data files and links. Each data file is for the last model before
    /// it, and a file may hold several JSON objects or links.
    Sheet(Sheet),
    /// Add up the counts that the shards of one search printed with --json
    Merge {
        /// The output of each shard
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Work with MiniZinc; for the flags of a FlatZinc file, see `cpsolve MODEL.fzn --help`
    #[command(subcommand)]
    Minizinc(Minizinc),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Many clients pass this.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script of completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Subcommand)]
pub(super) enum Minizinc {
    /// Make `minizinc --solver cpsolve` work
    Install {
        /// Write DIR/cpsolve.msc, and not into MiniZinc's own folder for your solvers
        #[arg(long)]
        dir: Option<PathBuf>,
    },
}

#[derive(Args)]
pub(super) struct ModelArgs {
    /// The model, an address at puzz.link or f-puzzles, or - to read the model from standard input
    #[arg(value_name = "MODEL.cp", required = true)]
    pub model: Option<PathBuf>,
    /// A grid for the model's array parameter, or a JSON object of parameters
    pub data: Option<PathBuf>,
    /// Only `sheet` takes more. The others refuse them with advice.
    #[arg(hide = true)]
    pub surplus: Vec<PathBuf>,
    /// Set a parameter to a constant expression, or with NAME=@FILE to what a file holds
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = definition)]
    pub definitions: Vec<(String, String)>,
}

/// As it would be typed again.
impl fmt::Display for ModelArgs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files = self.model.iter().chain(&self.data).map(|path| path.display().to_string());
        let definitions = self.definitions.iter().map(|(name, value)| format!("-D{name}={value}"));
        let is_plain = |c: char| c.is_alphanumeric() || "-_=@./".contains(c);
        let quote =
            |word: String| if word.chars().all(is_plain) { word } else { format!("'{word}'") };
        f.write_str(&files.chain(definitions).map(quote).collect::<Vec<_>>().join(" "))
    }
}

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    pub input: ModelArgs,
    /// Print one line of JSON, with the errors and warnings in it
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Alphametic {
    /// Words and numbers with + - * / ^ ( ) and =; join several equations with ;
    #[arg(allow_hyphen_values = true)]
    pub puzzle: String,
    /// The base of the words and numbers, from 2 to 36
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(2..=36))]
    pub base: u32,
    /// The digits that letters may stand for, such as 1..9 or 0,2,4..7
    #[arg(long, value_parser = digits)]
    pub digits: Option<IntSet>,
    /// Let a word of several letters start with zero
    #[arg(long)]
    pub leading_zeros: bool,
    /// Print the puzzle's model instead of solving it
    #[arg(long)]
    pub model: bool,
    #[command(flatten)]
    pub solving: Solving,
}

#[derive(Args, Clone)]
#[command(group(ArgGroup::new("every").args(["all", "count"]).multiple(true)))]
#[command(group(ArgGroup::new("optimising").multiple(true).conflicts_with_all(["all", "most", "count", "unique", "candidates", "uniform"])))]
pub(super) struct Solving {
    /// Print every solution
    #[arg(short, long, help_heading = "Solutions")]
    pub all: bool,
    /// Print at most K solutions
    #[arg(short = 'n', value_name = "K", value_parser = value_parser!(u64).range(1..), help_heading = "Solutions")]
    pub most: Option<u64>,
    /// Print the number of solutions
    #[arg(short, long, conflicts_with = "most", help_heading = "Solutions")]
    pub count: bool,
    /// With --count, print the first K solutions too
    #[arg(long, value_name = "K", requires = "count", help_heading = "Solutions")]
    pub show: Option<u64>,
    /// With --count, stop at N, and print "at least N" if there are that many
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), requires = "count", help_heading = "Solutions")]
    #[arg(conflicts_with_all = ["shard", "candidates"])]
    pub up_to: Option<u64>,
    /// Say whether there is exactly one solution; if not, show two and where they differ
    #[arg(short, long, conflicts_with_all = ["all", "most", "count"], help_heading = "Solutions")]
    pub unique: bool,
    /// Print the values that each variable takes in some solution; with --count, in how many
    #[arg(long, help_heading = "Solutions")]
    #[arg(conflicts_with_all = ["all", "most", "show", "shard", "unique", "trace", "tree", "stats"])]
    pub candidates: bool,
    /// Solve the model for each puzzle in FILE, as the parameter NAME; a time limit is for each
    #[arg(long, value_name = "NAME=@FILE", value_parser = puzzles, help_heading = "Solutions")]
    #[arg(conflicts_with_all = ["shard", "trace", "tree", "svg"])]
    pub each: Option<(String, PathBuf)>,
    /// Use the least value of a parameter that has a solution, as in steps=0.. or steps=1..20
    #[arg(long, value_name = "NAME=RANGE", value_parser = Least::parse, help_heading = "Solutions")]
    #[arg(conflicts_with_all = ["each", "shard", "trace", "tree"])]
    pub least: Option<(String, RangeInclusive<i64>)>,

    /// Print each better solution as it is found
    #[arg(long, group = "optimising", help_heading = "Optimising")]
    pub improving: bool,
    /// Stop once the best solution is proved to be this near the optimum, such as 2%
    #[arg(long, value_name = "PERCENT", value_parser = percentage, group = "optimising", help_heading = "Optimising")]
    pub gap: Option<f64>,
    /// Start from the last solution in FILE, which --json has written
    #[arg(long, value_name = "FILE", conflicts_with_all = ["each", "candidates", "uniform", "trace", "tree"], help_heading = "Optimising")]
    pub start: Option<PathBuf>,

    /// Find solutions in dictionary order of the variables as declared
    #[arg(long, conflicts_with_all = ["random", "seed"], help_heading = "Search")]
    pub ordered: bool,
    /// Ignore the model's search statements
    #[arg(long, help_heading = "Search")]
    pub free: bool,
    /// Find a different solution for each seed; with no --seed, draw one and report it
    #[arg(long, help_heading = "Search")]
    pub random: bool,
    /// The seed for --random, which it implies
    #[arg(long, value_name = "S", help_heading = "Search")]
    pub seed: Option<u64>,
    /// Like --random, but give every solution the same chance; this counts them first
    #[arg(long, help_heading = "Search")]
    #[arg(conflicts_with_all = ["ordered", "count", "unique", "candidates", "shard", "each", "trace", "tree"])]
    pub uniform: bool,
    #[command(flatten)]
    pub effort: Effort,
    /// The most memory for counting by states, such as 500M or 8G; this never changes a count
    /// [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Search")]
    pub memory: Option<usize>,
    /// Count without looking for symmetries; this never changes the count
    #[arg(long, help_heading = "Search")]
    pub no_symmetry: bool,
    /// Do the Kth of N shares of --count or --all; `cpsolve merge` adds their --json output up
    #[arg(long, value_name = "K/N", value_parser = shard, requires = "every", help_heading = "Search")]
    #[arg(conflicts_with_all = ["most", "show", "unique", "random", "trace"])]
    pub shard: Option<Shard>,

    /// Print JSON Lines: one for each solution, then a summary
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// With --json, give each solution the values of the model's `let`s too
    #[arg(long, requires = "json", help_heading = "Output")]
    pub lets: bool,
    /// Print search statistics to standard error
    #[arg(long, help_heading = "Output")]
    pub stats: bool,
    /// Print each decision and failure to standard error, with the variables so far
    #[arg(long, help_heading = "Output")]
    pub trace: bool,
    /// Draw the first solution, or the --candidates
    #[arg(long, value_name = "FILE", conflicts_with = "count", help_heading = "Output")]
    pub svg: Option<PathBuf>,
    /// Write the search tree for Graphviz
    #[arg(long, value_name = "FILE", conflicts_with = "shard", help_heading = "Output")]
    pub tree: Option<PathBuf>,
    /// The most nodes in that tree
    #[arg(
        long,
        value_name = "N",
        default_value_t = 500,
        requires = "tree",
        help_heading = "Output"
    )]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub tree_nodes: u32,
}

#[derive(Args, Clone, Copy)]
pub(super) struct Effort {
    /// Stop after this long: 10s, 500ms, 2m, 1h, or a number of seconds
    #[arg(short, long, value_name = "TIME", value_parser = duration, help_heading = "Search")]
    pub time_limit: Option<Duration>,
    /// Whether to learn clauses from failures; this never changes the set of solutions
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Search")]
    pub learning: LearningFlag,
    /// Use at most N threads; this never changes the output [default: every core]
    #[arg(short = 'j', long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "Search")]
    pub threads: Option<u16>,
}

/// What every tool for one puzzle takes.
#[derive(Args)]
pub(super) struct Tool {
    #[command(flatten)]
    pub input: ModelArgs,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub effort: Effort,
}

#[derive(Args)]
pub(super) struct Hint {
    #[command(flatten)]
    pub tool: Tool,
    /// Give the whole path to the solution
    #[arg(short, long)]
    pub all: bool,
    /// Go on from your own entries and pencil marks: a grid or JSON, or NAME=@FILE for each of several grids
    #[arg(long, value_name = "FILE", value_parser = entries)]
    pub from: Vec<(Option<String>, PathBuf)>,
    /// Draw the hint, with its cells marked
    #[arg(long, value_name = "FILE", conflicts_with = "all")]
    pub svg: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Grade {
    #[command(flatten)]
    pub tool: Tool,
    /// Grade each puzzle in FILE, as the parameter NAME; a time limit is for each
    #[arg(long, value_name = "NAME=@FILE", value_parser = puzzles)]
    pub each: Option<(String, PathBuf)>,
}

#[derive(Args)]
pub(super) struct Draw {
    #[command(flatten)]
    pub input: ModelArgs,
    /// Fill in what is forced, pencil in the rest, and mark each value that would leave one solution
    #[arg(long)]
    pub candidates: bool,
    #[command(flatten)]
    pub effort: Effort,
    /// Write the picture as SVG, and print nothing
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Print JSON, with the picture as text and as SVG
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Generate {
    #[command(flatten)]
    pub tool: Tool,
    /// How many different puzzles to make
    #[arg(short = 'n', value_name = "K", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub count: u64,
    #[command(flatten)]
    pub wishes: Wishes,
}

/// What new puzzles are to be like.
#[derive(Args)]
pub(super) struct Wishes {
    /// The parameter that holds the clues, if there could be several
    #[arg(long, value_name = "NAME")]
    pub clues: Option<String>,
    /// The rows and columns of the clues, such as 10x10, if the model takes its size from them
    #[arg(long, value_parser = grid_size)]
    pub size: Option<[usize; 2]>,
    /// easy, medium, hard, fiendish or extreme; or a range, such as easy..hard or 1.3..2.5
    #[arg(long, value_name = "RANGE", value_parser = Level::parse_grades)]
    pub grade: Option<RangeInclusive<f64>>,
    /// The same seed makes the same puzzles; with none, one is drawn and reported
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Keep the pattern of clues unchanged by a half turn
    #[arg(long)]
    pub symmetric: bool,
}

#[derive(Args)]
pub(super) struct Clues {
    #[command(flatten)]
    pub tool: Tool,
    /// The parameter that holds the clues, if there could be several
    #[arg(long, value_name = "NAME")]
    pub clues: Option<String>,
    /// Take each constraint for a clue, as is done if no parameter holds them
    #[arg(long, conflicts_with = "clues")]
    pub rules: bool,
}

#[derive(Args)]
#[command(mut_group("Wishes", |group| group.requires("count")))]
pub(super) struct Sheet {
    #[command(flatten)]
    pub tool: Tool,
    /// The HTML file to write; a browser prints it, or saves it as PDF
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Make K new puzzles, in place of the one in the data
    #[arg(short = 'n', value_name = "K", value_parser = value_parser!(u64).range(1..))]
    pub count: Option<u64>,
    /// Take each puzzle in FILE, as the parameter NAME
    #[arg(long, value_name = "NAME=@FILE", value_parser = puzzles, conflicts_with = "count")]
    pub each: Option<(String, PathBuf)>,
    /// How many puzzles go on a page
    #[arg(long, value_name = "K", default_value_t = 6, value_parser = value_parser!(u8).range(1..=20))]
    pub per_page: u8,
    /// The heading [default: the start of the model's first comment]
    #[arg(long)]
    pub title: Option<String>,
    #[command(flatten)]
    pub wishes: Wishes,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LearningFlag {
    Auto,
    On,
    Off,
}

impl From<LearningFlag> for Learning {
    fn from(flag: LearningFlag) -> Learning {
        match flag {
            LearningFlag::Auto => Learning::Auto,
            LearningFlag::On => Learning::On,
            LearningFlag::Off => Learning::Off,
        }
    }
}

//! The arguments that name an outside engine.

use std::time::Duration;

use qipan_engines::{Program, Setting, Settings};

const LONGEST: Duration = Duration::from_secs(6 * 3600);

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Set one of the engine's options; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", requires = "engine")]
    settings: Vec<Setting>,
    /// The most time to give the engine for a position, such as 200ms or 5s
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse_time, requires = "engine")]
    pub think: Duration,
    /// How long the engine may take to start, and to answer beyond its time
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_time, requires = "engine")]
    patience: Duration,
}

impl EngineArgs {
    pub fn settings(&self, program: &Program) -> Settings {
        Settings { program: program.clone(), options: self.settings.clone(), patience: self.patience }
    }
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text.trim()).ok();
    time.filter(|time| (Duration::from_millis(1)..=LONGEST).contains(time)).ok_or("write a time from 1ms to 6h")
}

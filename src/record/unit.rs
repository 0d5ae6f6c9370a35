//! The units that signals come in, and the names that carry them.

/// What a unit measures. Only units of one quantity convert into one another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quantity {
    Time,
    Length,
    Speed,
    Acceleration,
    Angle,
    TurnRate,
    Pixels,
    PixelSpeed,
    Share,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Unit {
    /// As it is shown beside a number.
    pub symbol: &'static str,
    pub quantity: Quantity,
    /// Its size in the quantity's base unit: seconds, centimetres or degrees.
    pub size: f64,
    /// The ways to spell it as words between underscores. The first ends a name that we make.
    spellings: &'static [&'static str],
}

const fn unit(
    symbol: &'static str,
    quantity: Quantity,
    size: f64,
    spellings: &'static [&'static str],
) -> Unit {
    Unit { symbol, quantity, size, spellings }
}

const DEG_PER_RAD: f64 = 180.0 / std::f64::consts::PI;

/// Those of two words come first, so that `speed_m_s` is not taken for seconds.
static UNITS: [Unit; 20] = [
    unit("m/s²", Quantity::Acceleration, 100.0, &["m_s2", "m_s_2", "mps2"]),
    unit("cm/s²", Quantity::Acceleration, 1.0, &["cm_s2", "cm_s_2"]),
    unit("cm/s", Quantity::Speed, 1.0, &["cm_s", "cm_sec", "cmps", "cms", "uu_s"]),
    unit("m/s", Quantity::Speed, 100.0, &["m_s", "m_sec", "mps"]),
    unit("km/h", Quantity::Speed, 1e5 / 3600.0, &["km_h", "kmh", "kph"]),
    unit("mph", Quantity::Speed, 44.704, &["mph"]),
    unit("deg/s", Quantity::TurnRate, 1.0, &["deg_s", "deg_sec"]),
    unit("rad/s", Quantity::TurnRate, DEG_PER_RAD, &["rad_s", "rad_sec"]),
    unit("px/s", Quantity::PixelSpeed, 1.0, &["px_s"]),
    unit("mm", Quantity::Length, 0.1, &["mm"]),
    unit("cm", Quantity::Length, 1.0, &["cm", "uu", "centimetres", "centimeters"]),
    unit("m", Quantity::Length, 100.0, &["m", "metres", "meters"]),
    unit("deg", Quantity::Angle, 1.0, &["deg", "degrees"]),
    unit("rad", Quantity::Angle, DEG_PER_RAD, &["rad", "radians"]),
    unit("px", Quantity::Pixels, 1.0, &["px", "pixels"]),
    unit("s", Quantity::Time, 1.0, &["sec", "s", "secs", "seconds"]),
    unit("ms", Quantity::Time, 1e-3, &["ms", "msec", "millis", "milliseconds"]),
    unit("us", Quantity::Time, 1e-6, &["us", "µs", "μs", "usec", "micros", "microseconds"]),
    unit("ns", Quantity::Time, 1e-9, &["ns", "nanos", "nanoseconds"]),
    unit("%", Quantity::Share, 1.0, &["percent", "pct"]),
];

impl Unit {
    /// The unit that some text spells, such as `m/s`, `°` or `Seconds`.
    pub fn named(text: &str) -> Option<&'static Self> {
        let spelled = text.to_lowercase().replace('°', "deg").replace('%', "percent").replace('²', "2");
        let spelled = snake_case(&spelled);
        UNITS.iter().find(|unit| unit.spellings.contains(&&*spelled))
    }

    /// Splits a name in snake case into its stem and the unit that it ends with.
    pub fn split(name: &str) -> (&str, Option<&'static Self>) {
        // After a speed, `ms` is no time.
        if let Some(stem) =
            name.strip_suffix("_ms").filter(|stem| stem.ends_with("speed") || stem.ends_with("velocity"))
        {
            return (stem, Self::named("m/s"));
        }
        let stem_before = |spelling: &&str| name.strip_suffix(*spelling)?.strip_suffix('_');
        let with_unit =
            |unit: &'static Self| Some((unit.spellings.iter().find_map(stem_before)?, Some(unit)));
        UNITS.iter().find_map(with_unit).unwrap_or((name, None))
    }

    /// How it ends a name.
    pub fn ending(&self) -> &'static str {
        self.spellings[0]
    }

    /// The unit of its quantity that is made of metres or radians, if there is one.
    pub fn in_si(&self) -> Option<&'static Self> {
        let is_si = |unit: &&Self| ["m", "m/s", "m/s²", "rad", "rad/s"].contains(&unit.symbol);
        UNITS.iter().filter(is_si).find(|unit| unit.quantity == self.quantity)
    }

    /// What a number in this unit is multiplied by to be in another, if the two measure the same thing.
    pub fn factor_to(&self, other: &Self) -> Option<f64> {
        (self.quantity == other.quantity).then(|| self.size / other.size)
    }
}

/// A name as lower-case words between underscores: `Player PosX` gives `player_pos_x`.
pub(crate) fn snake_case(name: &str) -> String {
    let mut words = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        let starts_word = !previous.is_alphanumeric() || previous.is_lowercase() && letter.is_uppercase();
        if letter.is_alphanumeric() {
            if starts_word && !words.is_empty() {
                words.push('_');
            }
            words.extend(letter.to_lowercase());
        }
        previous = letter;
    }
    words
}

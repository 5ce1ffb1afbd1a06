//! What the time scale acts on.

choice! {
    /// How [`Config::time_scale`](crate::Config::time_scale) changes the game's speed.
    pub enum ScaleTarget {
        /// It multiplies the frame's duration: more or fewer steps, of the same length.
        Delta,
        /// It multiplies each step's length: as many steps as before.
        StepLength,
        /// It multiplies what a step takes from the backlog, so 2 is *half* speed.
        StepCost,
    }
}

choice! {
    /// The duration that the game's scripts are given for a frame.
    pub enum ScriptDelta {
        /// After the filter, the limit and the time scale.
        Adjusted,
        /// As measured: those stages act on physics alone.
        Raw,
    }
}

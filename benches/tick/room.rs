//! The room that both ticks run in.

pub const START_CM: [f32; 3] = [0.0, -250.0, 0.0];

pub struct Block {
    pub at_cm: [f32; 3],
    pub size_cm: [f32; 3],
    pub is_prop: bool,
}

pub struct Room(pub Vec<Block>);

impl Room {
    /// A floor, four walls, three props, and furniture up to this many fixed boxes. The east wall is
    /// left bare. What does not fit along the others stands on a grid outside.
    pub fn with_boxes(count: usize) -> Self {
        let fixed = |at_cm, size_cm| Block { at_cm, size_cm, is_prop: false };
        let mut blocks = vec![fixed([0.0, 0.0, -10.0], [1400.0, 1400.0, 20.0])];
        for side in [-700.0, 700.0] {
            blocks.push(fixed([side, 0.0, 150.0], [20.0, 1400.0, 300.0]));
            blocks.push(fixed([0.0, side, 150.0], [1400.0, 20.0, 300.0]));
        }
        blocks.extend((0..count - blocks.len()).map(|n| {
            let along = (n / 3) as f32 * 85.0 - 560.0;
            let [x, y] = match n {
                ..39 => [[-650.0, along], [along, -650.0], [along, 650.0]][n % 3],
                _ => [-800.0 - (n / 100) as f32 * 120.0, (n % 100) as f32 * 120.0 - 6000.0],
            };
            fixed([x, y, 45.0], [60.0, 60.0, 90.0])
        }));
        blocks.extend([-120.0, 0.0, 120.0].map(|y| Block {
            at_cm: [-520.0, y, 30.0],
            size_cm: [60.0; 3],
            is_prop: true,
        }));
        Self(blocks)
    }

    /// Its item never breaks.
    pub fn scene_text(&self) -> String {
        let body = |Block { at_cm: [x, y, z], size_cm: [a, b, c], is_prop }: &Block| {
            let kind = if *is_prop { "Prop(mass_kg: 15)" } else { "Static" };
            format!("(shape: Box(size: ({a}, {b}, {c})), at: ({x}, {y}, {z}), kind: {kind}),")
        };
        let ([x, y, z], bodies) = (START_CM, self.0.iter().map(body).collect::<String>());
        format!(
            "Scene(version: 2, duration_sec: 10.0, values: {{\"Padding\": 1.0}}, bodies: [{bodies}],
             actor: Carrier(at: ({x}, {y}, {z}), item: (size: (50, 40, 30), reach: 75, height: 25, health: 52)))"
        )
    }
}

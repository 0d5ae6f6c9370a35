// Colours are in gamma space throughout, as egui's are.

struct Frame {
    clip_from_world: mat4x4<f32>,
    light_from_world: mat4x4<f32>,
    // The fourth part is the grid's spacing in centimetres.
    eye: vec4<f32>,
    ink: vec4<f32>,
    // The actor's centre; the fourth part is 1 if there is one.
    subject: vec4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

struct Corner {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) edge: vec3<f32>,
    // The fourth parts: 1 if it takes the grid and shadows or 2 for a level, and how strongly its edges show.
    @location(3) centre: vec4<f32>,
    @location(4) size: vec4<f32>,
    @location(5) rotation: vec4<f32>,
    @location(6) colour: vec4<f32>,
}

struct Surface {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) edge: vec3<f32>,
    @location(3) @interpolate(flat) colour: vec4<f32>,
    @location(4) @interpolate(flat) ground_and_edges: vec2<f32>,
}

fn rotate(q: vec4<f32>, v: vec3<f32>) -> vec3<f32> {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn place(corner: Corner) -> vec3<f32> {
    return corner.centre.xyz + rotate(corner.rotation, corner.position * corner.size.xyz);
}

@vertex
fn shadow(corner: Corner) -> @builtin(position) vec4<f32> {
    return frame.light_from_world * vec4(place(corner), 1.0);
}

@vertex
fn vertex(corner: Corner) -> Surface {
    let world = place(corner);
    let normal = normalize(rotate(corner.rotation, corner.normal / max(corner.size.xyz, vec3(0.01))));
    let clip = frame.clip_from_world * vec4(world, 1.0);
    return Surface(clip, world, normal, corner.edge, corner.colour, vec2(corner.centre.w, corner.size.w));
}

// Lines a pixel wide, which fade before they would crowd.
fn grid(point: vec2<f32>) -> f32 {
    let width = max(fwidth(point), vec2(1e-6));
    let gap = abs(fract(point - 0.5) - 0.5) / width;
    let lines = saturate(1.0 - gap) * saturate(1.3 - width * 6.0);
    return max(lines.x, lines.y);
}

fn shade(world: vec3<f32>) -> f32 {
    let light = (frame.light_from_world * vec4(world, 1.0)).xyz;
    let at = light.xy * vec2(0.5, -0.5) + 0.5;
    var lit = 0.0;
    for (var n = 0; n < 4; n++) {
        let offset = (vec2(f32(n % 2), f32(n / 2)) - 0.5) * 1.2 / vec2<f32>(textureDimensions(shadow_map));
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, at + offset, min(light.z, 1.0) - 1e-4) / 4.0;
    }
    return select(1.0, lit, max(abs(light.x), abs(light.y)) < 1.0);
}

// A level is cut away between the eye and the actor, above the actor's knees.
fn hides_subject(world: vec3<f32>) -> bool {
    let sight = frame.subject.xyz - frame.eye.xyz;
    let share = dot(world - frame.eye.xyz, sight) / dot(sight, sight);
    let is_before = dot(world.xy - frame.subject.xy, sight.xy) < 0.0 || world.z > frame.subject.z + 100.0;
    let is_near = distance(world, frame.eye.xyz + sight * share) < max(190.0, 0.33 * length(sight)) * share;
    return frame.subject.w > 0.5 && share < 0.93 && is_before && is_near && world.z > frame.subject.z - 40.0;
}

@fragment
fn fragment(surface: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    // A level's faces are lit on whichever side is seen.
    let normal = normalize(surface.normal) * select(1.0, -1.0, !is_front && surface.ground_and_edges.x > 1.5);
    let to_eye = normalize(frame.eye.xyz - surface.world);
    let sun = dot(normal, normalize(vec3(-0.5, -0.25, 0.83)));
    var colour = surface.colour.rgb * (0.66 + 0.27 * sun + 0.16 * abs(dot(normal, to_eye)));

    let is_ground = min(surface.ground_and_edges.x, 1.0);
    let cells = surface.world.xy / frame.eye.w;
    let lines = max(grid(cells) * 0.09, grid(cells / 5.0) * 0.16);
    colour = mix(colour, frame.ink.rgb, lines * is_ground * step(0.6, normal.z));
    colour *= mix(1.0, 0.58 + 0.42 * shade(surface.world), is_ground * step(0.3, normal.z));

    let gaps = surface.edge / max(fwidth(surface.edge), vec3(1e-6));
    let edge = saturate(1.4 - min(gaps.x, min(gaps.y, gaps.z))) * surface.ground_and_edges.y;
    let is_clear = surface.colour.a < 1.0;
    let edge_colour = select(mix(colour, frame.ink.rgb, 0.55), surface.colour.rgb, is_clear);
    let alpha = max(surface.colour.a, edge);
    if surface.ground_and_edges.x > 1.5 && hides_subject(surface.world) {
        discard;
    }
    return vec4(mix(colour, edge_colour, edge) * alpha, alpha);
}

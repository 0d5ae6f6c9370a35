// Colours are in gamma space throughout, as egui's are.

// lighting.rs describes these three.
struct Occluder {
    centre: vec4<f32>,
    half_size: vec4<f32>,
    local_from_world: vec4<f32>,
}

struct Mark {
    centre_and_radius: vec4<f32>,
    colour_and_strength: vec4<f32>,
}

struct Frame {
    clip_from_world: mat4x4<f32>,
    light_from_world: mat4x4<f32>,
    // The fourth part is the grid's spacing in centimetres.
    eye: vec4<f32>,
    ink: vec4<f32>,
    // The actor's centre; the fourth part is 1 if there is one.
    subject: vec4<f32>,
    to_sun: vec4<f32>,
    sky: vec4<f32>,
    occluders: array<Occluder, 4>,
    marks: array<Mark, 4>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

struct Corner {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) edge: vec3<f32>,
    // The fourth parts: 1 if it takes the grid or 2 for a level, and how strongly its edges show.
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
    // How far above the solid's own base it is.
    @location(5) height: f32,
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
    let height = select((corner.position.z + 0.5) * corner.size.z, 1e4, corner.centre.w > 1.5);
    return Surface(clip, world, normal, corner.edge, corner.colour, vec2(corner.centre.w, corner.size.w), height);
}

// Lines a pixel wide, which fade before they would crowd.
fn grid(point: vec2<f32>) -> f32 {
    let width = max(fwidth(point), vec2(1e-6));
    let gap = abs(fract(point - 0.5) - 0.5) / width;
    let lines = saturate(1.0 - gap) * saturate(1.3 - width * 6.0);
    return max(lines.x, lines.y);
}

// How much of the sun reaches a surface. It is looked up a little way out, so that none shades itself.
fn sunlight(world: vec3<f32>, normal: vec3<f32>) -> f32 {
    let light = (frame.light_from_world * vec4(world + normal * frame.to_sun.w * 1.8, 1.0)).xyz;
    let at = light.xy * vec2(0.5, -0.5) + 0.5;
    var lit = 0.0;
    for (var n = 0; n < 4; n++) {
        let offset = (vec2(f32(n % 2), f32(n / 2)) - 0.5) * 1.2 / vec2<f32>(textureDimensions(shadow_map));
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, at + offset, min(light.z, 1.0) - 2e-4) / 4.0;
    }
    return mix(lit, 1.0, smoothstep(0.8, 1.0, max(abs(light.x), abs(light.y))));
}

fn distance_to(occluder: Occluder, world: vec3<f32>) -> f32 {
    let local = rotate(occluder.local_from_world, world - occluder.centre.xyz);
    let outside = abs(local) - occluder.half_size.xyz + occluder.half_size.w;
    return max(length(max(outside, vec3(0.0))) - occluder.half_size.w, 0.0);
}

// How much of the sky a fixed surface sees, past what stands near it. That is what shows a gap closing.
fn openness(world: vec3<f32>, normal: vec3<f32>) -> f32 {
    var open = 1.0;
    for (var n = 0; n < 4 && frame.occluders[n].centre.w > 0.0; n++) {
        let occluder = frame.occluders[n];
        let near = saturate(1.0 - distance_to(occluder, world) / 45.0);
        open *= 1.0 - 0.5 * near * near;
    }
    // The actor darkens the ground straight under it from any height, which shows where a jump will land.
    let actor = frame.occluders[0];
    let under = saturate(1.0 - distance_to(actor, vec3(world.xy, actor.centre.z)) / 22.0);
    return open * (1.0 - 0.3 * under * actor.centre.w * step(world.z, actor.centre.z) * step(0.6, normal.z));
}

// The colour of the hits around a point, and how strongly it shows: a glow within a ring.
fn marking(world: vec3<f32>) -> vec4<f32> {
    var strongest = vec4(0.0);
    for (var n = 0; n < 4 && frame.marks[n].colour_and_strength.a > 0.0; n++) {
        let mark = frame.marks[n];
        let away = distance(world, mark.centre_and_radius.xyz) / max(mark.centre_and_radius.w, 1e-3);
        let glow = 0.75 * saturate(1.0 - away * away);
        let ring = 0.9 * saturate(1.0 - abs(away - 1.0) * 22.0);
        let strength = max(glow, ring) * mark.colour_and_strength.a;
        strongest = select(strongest, vec4(mark.colour_and_strength.rgb, strength), strength > strongest.a);
    }
    return strongest;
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
    let is_ground = min(surface.ground_and_edges.x, 1.0);
    let is_clear = surface.colour.a < 1.0;
    // A view along an axis is a diagram, in which a shadow would pass for a shape.
    let has_depth = frame.sky.w > 0.0;

    let cells = surface.world.xy / frame.eye.w;
    let lines = max(grid(cells) * 0.08, grid(cells / 5.0) * 0.14);
    var colour = mix(surface.colour.rgb, frame.ink.rgb, lines * is_ground * step(0.6, normal.z));

    var sun = saturate(dot(normal, frame.to_sun.xyz));
    var sky = 0.56 + 0.06 * normal.z + 0.2 * abs(dot(normal, to_eye));
    // Warm light bounces back onto the walls that face away from the sun, or they would all be one grey.
    var bounce = saturate(0.65 * length(normal.xy) - dot(normal.xy, frame.to_sun.xy)) * f32(has_depth);
    if has_depth && !is_clear {
        sun *= sunlight(surface.world, normal);
        if is_ground > 0.5 {
            let foot = saturate(1.0 - surface.height / 40.0) * (1.0 - abs(normal.z));
            let open = openness(surface.world, normal) * (1.0 - 0.25 * foot * foot);
            sun *= open;
            sky *= open;
            bounce *= open;
        }
    }
    colour *= sky * vec3(0.94, 0.98, 1.06) + sun * vec3(0.58, 0.53, 0.44) + bounce * vec3(0.17, 0.1, 0.0);

    var mark = vec4(0.0);
    if is_ground > 0.5 || is_clear && is_front && surface.ground_and_edges.y > 0.0 {
        mark = marking(surface.world);
    }
    colour = mix(colour, mark.rgb, select(mark.a, saturate(mark.a * 4.0), is_clear));

    let gaps = surface.edge / max(fwidth(surface.edge), vec3(1e-6));
    let edge = saturate(1.4 - min(gaps.x, min(gaps.y, gaps.z))) * surface.ground_and_edges.y;
    let edge_colour = select(mix(colour, frame.ink.rgb, 0.55), surface.colour.rgb, is_clear);
    let alpha = max(max(surface.colour.a, mark.a * 0.6), edge);
    if surface.ground_and_edges.x > 1.5 && hides_subject(surface.world) {
        discard;
    }
    let far = distance(surface.world, frame.eye.xyz) / max(frame.sky.w, 1.0);
    let haze = select(0.0, far * far / (1.0 + far * far), has_depth);
    return vec4(mix(mix(colour, edge_colour, edge), frame.sky.rgb, haze) * alpha, alpha);
}

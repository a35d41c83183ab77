/* The GLSL of renderer.c. Fragments leave with alpha multiplied in, as linear light. */
#ifndef SHADERS_H
#define SHADERS_H

#define GLSL(...) #__VA_ARGS__
#define MAX_LIGHTS 16

/* clang-format off */
static const char* const shared_source = "#version 330 core\n" GLSL(
    uniform vec3 eye, right, up, forward;
    uniform vec2 half_size;
    uniform int light_count;
    uniform vec4 light_places[16], light_colors[16]; /* with the radius, and with the exponent */

    vec4 project(vec3 point) {
        vec3 view = (point - eye) * mat3(right, up, forward);
        return vec4(view.xy / half_size, view.z - 0.2, view.z);
    }

    vec3 light_at(vec3 point, vec3 normal) {
        vec3 sum = vec3(0.10, 0.13, 0.20) * (0.7 + 0.3 * normal.y);
        for (int i = 0; i < light_count; ++i) {
            vec3 way = (light_places[i].xyz - point) / light_places[i].w;
            float falloff = pow(max(1.0 - dot(way, way), 1e-9), light_colors[i].w);
            sum += light_colors[i].rgb * falloff * max(0.5 + 0.5 * dot(normal, normalize(way)), 0.0);
        }
        return sum;
    }
);

static const char* const screen_vertex = GLSL(
    out vec2 screen;
    void main() {
        screen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
        gl_Position = vec4(screen, 0, 1);
    }
);

static const char* const ground_fragment = GLSL(
    in vec2 screen;
    out vec4 result;
    void main() {
        vec3 ray = forward + right * screen.x * half_size.x + up * screen.y * half_size.y;
        float reach = ray.y < -1e-3 ? -eye.y / ray.y : 1e3;
        vec3 point = eye + ray * reach;
        float tile = mod(floor(point.x) + floor(point.z), 2.0);
        vec3 ground = (0.10 + 0.04 * tile) * light_at(point, vec3(0, 1, 0));
        result = vec4(mix(vec3(0.003, 0.005, 0.012), ground, exp(-0.002 * reach * reach)), 1);
        gl_FragDepth = 1.0 - 0.1 / reach;
    }
);

static const char* const tone_fragment = GLSL(
    uniform sampler2D image;
    in vec2 screen;
    out vec4 result;
    void main() {
        vec3 light = texture(image, screen * 0.5 + 0.5).rgb;
        result = vec4(pow(1.0 - exp(-max(light, 0.0)), vec3(1.0 / 2.2)), 1);
    }
);

static const char* const triangle_vertex = GLSL(
    layout(location = 0) in vec4 position_and_blend;
    layout(location = 1) in vec4 both_uvs;
    layout(location = 2) in vec4 color;
    out vec4 uvs, tint;
    out float blend;
    void main() {
        gl_Position = project(position_and_blend.xyz);
        blend = position_and_blend.w;
        uvs = both_uvs;
        tint = color;
    }
);

static const char* const triangle_fragment = GLSL(
    uniform sampler2D image;
    uniform vec2 fades;     /* the axes along which it fades out, when there is no texture */
    uniform vec2 cells;
    uniform vec3 alpha_use; /* whether alpha is ignored, whether it scales the colour, and the least that is drawn */
    in vec4 uvs, tint;
    in float blend;
    out vec4 result;
    void main() {
        vec2 out_from_middle = (fract(uvs.xy * cells) * 2.0 - 1.0) * fades;
        float softness = max(1.0 - dot(out_from_middle, out_from_middle), 0.0);
        vec4 texel = mix(texture(image, uvs.xy), texture(image, uvs.zw), blend);
        vec4 color = tint * (fades.y > 0.0 ? vec4(1, 1, 1, softness * softness) : texel);
        float alpha = clamp(color.a, 0.0, 1.0);
        if (alpha < alpha_use.z) discard;
        alpha = max(alpha, alpha_use.x);
        result = vec4(color.rgb * mix(1.0, alpha, alpha_use.y), alpha);
    }
);

static const char* const mesh_vertex = GLSL(
    layout(location = 0) in mat3x4 rows;
    layout(location = 3) in vec4 color;
    layout(location = 4) in vec4 position;
    layout(location = 5) in vec2 mesh_uv;
    out vec3 point;
    out vec2 uv;
    out vec4 tint;
    void main() {
        point = position * rows;
        uv = mesh_uv;
        tint = color;
        gl_Position = project(point);
    }
);

static const char* const mesh_fragment = GLSL(
    uniform sampler2D image;
    uniform bool has_image;
    in vec3 point;
    in vec2 uv;
    in vec4 tint;
    out vec4 result;
    void main() {
        vec3 normal = normalize(cross(dFdx(point), dFdy(point)));
        vec3 color = tint.rgb * (has_image ? texture(image, uv).rgb : vec3(1));
        result = vec4(color * light_at(point, normal), 1) * clamp(tint.a, 0.0, 1.0);
    }
);
/* clang-format on */

#endif

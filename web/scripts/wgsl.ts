// Writes the plan's shaders, and tarn/veil.glsl, as WGSL in TypeScript modules:
//     node wgsl.ts SPIRV_OPT OUTPUT_FOLDER VEIL_SPIRV SHADER_SPIRV...
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { translate } from './tint.ts';

const [optimiser, folder, veilPath, ...paths] = process.argv.slice(2);
if (!optimiser || !folder || !veilPath) throw new Error('see the top of wgsl.ts for its usage');

function replaced(text: string, pattern: RegExp, replacement: string): string {
    if (!pattern.test(text)) throw new Error(`Tint's text has no ${pattern}`);
    return text.replace(pattern, replacement);
}

/** Numbers each function's own names from 0, so that one that several shaders have is the same text in each. */
function canonical(text: string): string {
    return text
        .replace(/^fn .*?^}/gms, (body) => {
            const own = new Set([...body.matchAll(/(\w+) : /g)].map((match) => match[1]));
            const names = new Map([...own].map((name, number) => [name, `t${number}`]));
            return body.replace(/(?<![\w.])\w+/g, (name) => names.get(name) ?? name);
        })
        .replace(/^\s+/gm, '');
}

/** A module that holds each function and struct once, however many shaders have it. */
function sharing(shaders: [string, string][]): string {
    const pieces = new Map<string, number>();
    const numberOf = (piece: string) => pieces.get(piece) ?? pieces.set(piece, pieces.size).size - 1;
    const lists = shaders.map(([name, text]) => [name, text.split(/^(?=fn |struct |@)/m).map(numberOf)]);
    return `const pieces = ${JSON.stringify([...pieces.keys()], undefined, 1)};
const lists: [string, number[]][] = ${JSON.stringify(lists)};
export const shaders: Record<string, string> = Object.fromEntries(
    lists.map(([name, list]) => [name, list.map((number) => pieces[number]).join('')]),
);
`;
}

function planShader(path: string): [string, string] {
    const name = basename(path, '.spv');
    let text = translate(optimiser!, path);
    if (name.endsWith('.vert')) {
        // In WebGPU, clip y = +1 is the first row.
        text = replaced(text, /^ {2}main_1\(\);$/m, '$&\n  gl_Position.y = -gl_Position.y;');
    } else if (name.endsWith('.frag')) {
        text = `diagnostic(off, derivative_uniformity);\n${text}`;
    }
    return [name, canonical(text)];
}

/** Its functions alone, under names that take the texel. */
function veil(): string {
    const functions = translate(optimiser!, veilPath!).match(/^fn tarn_.*?^}$/gms) ?? [];
    const call = (name: string): string =>
        replaced(functions.join('\n'), new RegExp(`^.*?fn (${name}_\\w+)\\(.*$`, 's'), '$1');
    return `var<private> tarn_veil_texel: vec4u;
${functions.join('\n')}
fn tarn_water_before(veil: vec4u, position: vec3f) -> f32 {
  tarn_veil_texel = veil;
  var at = position;
  var pixel = vec2i();
  return ${call('tarn_water_before')}(&at, &pixel);
}
fn tarn_veiled(veil: vec4u, color: vec3f, position: vec3f) -> vec3f {
  tarn_veil_texel = veil;
  var lit = color;
  var at = position;
  var pixel = vec2i();
  return ${call('tarn_veiled')}(&lit, &at, &pixel);
}
`;
}

const note = '// Made by scripts/wgsl.ts.\n';
writeFileSync(`${folder}/shaders.ts`, note + sharing(paths.map(planShader)));
writeFileSync(`${folder}/veil.ts`, `${note}export const veilWgsl: string = ${JSON.stringify(veil())};\n`);

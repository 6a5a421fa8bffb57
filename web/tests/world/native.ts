// The native Tarn, to compare with: build/bin/tarn, or the program that TARN_PROGRAM names.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { root } from './worlds.ts';

export type QueryName = 'still' | 'surface' | 'motion' | 'rays' | 'ground' | 'checksum';

const program = resolve(process.env.TARN_PROGRAM ?? join(root, 'build/bin/tarn'));
const mostOutputBytes = 1 << 28;

export class NativeTarn {
    readonly folder = mkdtempSync(join(tmpdir(), 'tarn-native-'));
    #asker: string | undefined;

    run(...words: string[]): string {
        return execFileSync(program, words, { cwd: this.folder, encoding: 'utf8', stdio: 'pipe' });
    }

    /** The world stays in the folder, as NAME.tarn. */
    bake(name: string, sceneText: string): Uint8Array {
        writeFileSync(join(this.folder, `${name}.toml`), sceneText);
        this.run('bake', `${name}.toml`, '-o', `${name}.tarn`, '--no-cache');
        return new Uint8Array(readFileSync(join(this.folder, `${name}.tarn`)));
    }

    /** The answers as C's structs, and the least time for asking them all again in batches, of so many `rounds`. */
    ask(
        name: string,
        query: QueryName,
        timeS: number,
        questions: Float64Array,
        batch = 1,
        rounds = 0,
    ): { answers: Uint8Array; seconds: number } {
        const words = [`${name}.tarn`, query, timeS, batch, rounds].map(String);
        const input = new Uint8Array(questions.buffer, questions.byteOffset, questions.byteLength);
        const done = spawnSync(this.#compiledAsker(), words, {
            cwd: this.folder,
            input,
            maxBuffer: mostOutputBytes,
        });
        assert.equal(done.status, 0, String(done.stderr));
        return { answers: done.stdout, seconds: Number(String(done.stderr)) };
    }

    close(): void {
        rmSync(this.folder, { recursive: true });
    }

    #compiledAsker(): string {
        if (this.#asker) return this.#asker;
        const asker = join(this.folder, 'native-queries');
        const libraries = join(program, '../../lib');
        const source = join(import.meta.dirname, 'native-queries.c');
        // An RPATH, unlike a RUNPATH, also finds what the library itself needs.
        const linking = [
            `-L${libraries}`,
            '-ltarn_world',
            '-lm',
            `-Wl,--disable-new-dtags,-rpath,${libraries}`,
        ];
        execFileSync('cc', ['-O2', `-I${join(root, 'include')}`, source, '-o', asker, ...linking]);
        return (this.#asker = asker);
    }
}

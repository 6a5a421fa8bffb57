import { startBaker } from '#start-baker';
import { TarnError } from '../native/error.ts';
import { optional } from '../world/checks.ts';
import { checkLoadOptions } from '../world/sources.ts';
import type { Baker, Message } from './job.ts';
import type { Scene } from './scene.ts';
import { checkedTerrain } from './terrain.ts';
import { sceneToml } from './toml.ts';
import type { Baked, BakeOptions } from './types.ts';

/**
 * Turns a scene into a world file, in a worker. The scene is the text of a scene file, or an object with the
 * same keys. The bytes are those that `tarn bake` writes.
 */
export async function bake(scene: string | Scene, given: BakeOptions = {}): Promise<Baked> {
    const { terrain, onProgress, signal } = checkLoadOptions(given, 'terrain');
    const isText = typeof scene === 'string';
    const job = {
        text: isText ? scene : sceneToml(scene),
        terrain: optional(terrain, 'terrain', checkedTerrain),
    };
    // Whoever wrote an object has no use for the lines of the text that was made of it.
    const placed = (message: string): string => (isText ? message : message.replace(/^scene(:\d+)?: /, ''));

    let baker: Baker | undefined;
    const ended = new AbortController();
    try {
        return await new Promise((resolve, reject) => {
            const onMessage = (message: Message): void => {
                if (ended.signal.aborted) return;
                if ('baked' in message) {
                    resolve({ ...message.baked, warnings: message.baked.warnings.map(placed) });
                } else if ('failure' in message) {
                    const { kind, field } = message.failure;
                    reject(new TarnError(kind, placed(message.failure.message), field));
                } else {
                    try {
                        if (!signal?.aborted) onProgress?.(message.progress);
                    } catch (thrown) {
                        reject(thrown);
                    }
                }
            };
            signal?.addEventListener('abort', () => reject(signal.reason), { signal: ended.signal });
            baker = startBaker(job, onMessage, (cause) =>
                reject(new TarnError('internal', `the bake's worker failed: ${cause}`)),
            );
        });
    } finally {
        ended.abort();
        await baker?.stop();
    }
}

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { openSea } from './sea.ts';

const { page, module, close } = await openSea();
after(close);

/** What the engine's compiled code and caches may add. A leak of 16 bytes a frame is more. */
const heapNoiseBytes = 500_000;

const tools = await page.context().newCDPSession(page);
await page.exposeFunction('heapBytes', async () => {
    await tools.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await tools.send('Runtime.getHeapUsage');
    return usedSize + backingStorageSize;
});
declare const heapBytes: () => Promise<number>;
await module.evaluate((sea) => sea.watchGpuObjects());

test('ten minutes of frames create no GPU object, and do not grow memory', async (t) => {
    const [early, late] = await module.evaluate((sea) => sea.sail([1800, 37_800], 600, heapBytes));
    t.diagnostic(JSON.stringify([early, late]));
    assert.deepEqual([late!.created, late!.alive], [early!.created, early!.alive]);
    assert.ok(late!.highestAddress <= early!.highestAddress);
    assert.ok(late!.heapBytes - early!.heapBytes < heapNoiseBytes);
});

test('fifty changes of scene do not grow memory', async (t) => {
    const [early, late] = await module.evaluate((sea) => sea.changeScenes([3, 53], heapBytes));
    t.diagnostic(JSON.stringify([early, late]));
    assert.equal(late!.alive, early!.alive);
    assert.ok(late!.highestAddress <= early!.highestAddress);
    assert.ok(late!.heapBytes - early!.heapBytes < heapNoiseBytes);
});

// Gates in the built-in dam, seen from above with the time paused.
import { after, test } from 'node:test';
import { type Area, assertNear, assertOver, openSite, Picture, screen } from './site.ts';

const site = await openSite(['dam']);
after(() => site.close());

const [middleX, middleY] = [screen.width / 2, screen.height / 2];

test('a gate is opened by a click, and another is placed', async () => {
    const page = await site.newPage();
    const run = async (tenths: number) => {
        for (let step = 0; step < tenths; step++) await page.keyboard.press('Period');
        return Picture.of(page);
    };
    // The middle of the picture is the dam's west gate, which the scene never opens. South is down.
    await page.goto(`${site.url}#scene=dam&eye=305,450,302&at=305,409,300&fov=60&time=0`);
    const below: Area = [0.5, 0.55, 0.56, 0.62];
    const dry = await Picture.of(page);
    await page.getByLabel('Gate', { exact: true }).check();
    await page.mouse.click(middleX, middleY);
    assertOver((await run(25)).changedFrom(dry, below), 0.5, 'the share of the ground that is flooded');

    await page.mouse.click(middleX, 0.8 * screen.height);
    await page.mouse.click(middleX + 200, 0.8 * screen.height);
    await page.getByRole('button', { name: 'Finish' }).click();
    const dammed = await Picture.of(page);
    assertNear(dammed.changedFrom(dry, below), 0, 0.1, 'the share that is flooded after a new start');
    assertOver(dammed.changedFrom(dry, [0.55, 0.79, 0.65, 0.82]), 0.4, 'the share that the new gate covers');
    await page.close();
});

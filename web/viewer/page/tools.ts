// The bar of tools, what a click on the picture does, and the keys for both.
import { diveOrSurface, isUnderWater } from '../navigation/dive.ts';
import { isForControl } from '../navigation/keys.ts';
import type { Sketch } from '../play/sketch.ts';
import type { Viewer } from '../viewer.ts';
import { element, onClick } from './elements.ts';
import { say } from './messages.ts';

const hints = {
    stone: 'Click the water to throw a stone. Drag to look around.',
    boat: 'Click the water to drop a boat.',
    river: 'Click along the river, and then Finish.',
    lake: 'Click round the shore, and then Finish.',
    gate: 'Click a gate to open or shut it. For a new one, click each bank, and then Finish.',
};
type Tool = keyof typeof hints;
const tools = Object.keys(hints) as Tool[];

const tapPixels = 6;

/** A press of one finger or the left button that does not become a drag. */
function onTap(canvas: HTMLElement, act: (x: number, y: number) => void): void {
    let press: PointerEvent | undefined;
    canvas.addEventListener('pointerdown', (event) => {
        press = event.isPrimary && event.button === 0 ? event : undefined;
        (document.activeElement as HTMLElement | null)?.blur();
    });
    canvas.addEventListener('pointermove', ({ clientX, clientY }) => {
        if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) > tapPixels)
            press = undefined;
    });
    canvas.addEventListener('pointerup', () => {
        if (press) act(press.clientX, press.clientY);
        press = undefined;
    });
}

export function bindTools(viewer: Viewer, sketch: Sketch): void {
    let tool: Tool = 'stone';
    const input = (name: Tool) => element(name, HTMLInputElement);
    const choose = (chosen: Tool) => {
        if (input(chosen).disabled) return;
        tool = chosen;
        input(tool).checked = true;
        element('hint').textContent = hints[tool];
        sketch.kind = tool === 'stone' || tool === 'boat' ? undefined : tool;
    };
    for (const name of tools) input(name).addEventListener('change', () => choose(name));
    choose(tool);

    onTap(viewer.display.renderer.domElement, (x, y) => {
        const point = viewer.pick(x, y);
        const { water, toys, camera } = viewer;
        if (tool === 'gate' && viewer.gates.toggle(viewer.casterAt(x, y))) return;
        if (!point) return;
        if (tool === 'stone') toys.throwStone(water!, camera.position, point);
        else if (tool === 'boat') toys.dropBoat(water!, camera.position, point);
        else if (viewer.place?.editable) sketch.add(point);
        viewer.requestFrame();
    });

    const dive = () => {
        const world = viewer.place?.world;
        const stand = world && diveOrSurface(world, viewer.pilot.stand);
        if (stand) viewer.pilot.glide(stand);
        else say('There is no water deep enough to dive into.');
        viewer.requestFrame();
    };
    const togglePause = () => viewer.pause(!viewer.settings.paused);
    onClick('dive', dive);
    onClick('pause', togglePause);

    viewer.addEventListener('view', () => {
        const { world, editable } = viewer.place ?? {};
        const label = world && isUnderWater(world, viewer.camera.position) ? 'Surface' : 'Dive';
        if (element('dive').textContent !== label) element('dive').textContent = label;
        input('stone').disabled = input('boat').disabled = !world;
        input('river').disabled = input('lake').disabled = !editable;
        input('gate').disabled = !editable && !world?.live.gates.length;
        if (input(tool).disabled) choose(world ? 'stone' : 'river');
    });

    const keys: Record<string, () => unknown> = {
        ...Object.fromEntries(tools.map((name, index) => [`Digit${index + 1}`, () => choose(name)])),
        KeyU: dive,
        KeyV: () => viewer.change({ controls: viewer.pilot.flying ? 'orbit' : 'fly' }),
        KeyH: () => document.body.classList.toggle('bare'),
        Space: togglePause,
        Period: () => viewer.step(),
        Enter: () => sketch.finish(),
        Backspace: () => sketch.undo(),
        Escape: () => sketch.dropClicks(),
    };
    addEventListener('keydown', (event) => {
        if (isForControl(event) || event.altKey || (event.repeat && event.code !== 'Period')) return;
        const command = event.ctrlKey || event.metaKey;
        const act = command ? (event.key === 'z' ? keys['Backspace'] : undefined) : keys[event.code];
        if (!act) return;
        event.preventDefault();
        void act();
    });
}

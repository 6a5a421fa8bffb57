// Live water's gates: how one is added to a scene, drawn, and opened.
import type { Gate, World } from 'tarn-water';
import {
    BoxGeometry,
    Group,
    MathUtils,
    Mesh,
    MeshLambertNodeMaterial,
    type Raycaster,
    type Vector3,
} from 'three/webgpu';
import type { Point, SceneFile } from '../files/scene.ts';

const regionReachCells = 96;
const leastHeightM = 1;
const footingM = 2;
/** It hides the step in the water, which takes a cell. */
const thicknessCells = 2.1;
const openingS = 2;

const tenths = (value: number) => Math.round(10 * value) / 10;

/** As high as its lower end. Regions that overlap are one water, so it brings its own. */
export function withGate(
    scene: SceneFile,
    [from, to]: [Vector3, Vector3],
    middleM: number,
    cellM: number,
): SceneFile {
    const reachM = regionReachCells * cellM;
    const [west, east] = [Math.min(from.x, to.x) - reachM, Math.max(from.x, to.x) + reachM].map(
        Math.round,
    ) as Point;
    const [north, south] = [Math.min(from.z, to.z) - reachM, Math.max(from.z, to.z) + reachM].map(
        Math.round,
    ) as Point;
    const outline: Point[] = [
        [west, north],
        [east, north],
        [east, south],
        [west, south],
    ];
    const gate = {
        points: [from, to].map(({ x, z }): Point => [tenths(x), tenths(z)]),
        crest_m: tenths(Math.max(Math.min(from.y, to.y), middleM + leastHeightM)),
    };
    // The last region that reaches a place gives its roughness and its rain, which stay the scene's.
    return { ...scene, live: [{ outline }, ...(scene.live ?? [])], gate: [...(scene.gate ?? []), gate] };
}

export class Gates extends Group {
    readonly #block = new BoxGeometry().translate(0, -0.5, 0);
    readonly #concrete = new MeshLambertNodeMaterial({ color: 0x95938d });
    #world: World | undefined;
    #gates: Gate[] = [];

    /** True if they have moved. */
    follow(world: World | undefined): boolean {
        const before = this.#gates;
        this.#gates = world?.live.gates ?? [];
        if (world !== this.#world) {
            this.#world = world;
            this.clear();
            for (const gate of this.#gates) this.add(this.#wallOf(gate, thicknessCells * world!.info.cellM));
        }
        this.#gates.forEach(({ topM, open }, index) => {
            this.children[index]!.position.y = topM;
            this.children[index]!.visible = open < 1;
        });
        return this.#gates.some(({ open }, index) => open !== before[index]?.open);
    }

    /** Opens the gate that a ray meets, or shuts it where it has sunk. False if it meets none. */
    toggle(caster: Raycaster): boolean {
        const shut = this.#gates.map(({ crestM }, index) => {
            const wall = this.children[index]!.clone();
            wall.position.y = crestM;
            wall.updateMatrixWorld();
            return wall;
        });
        const wall = caster.intersectObjects(shut)[0]?.object.parent;
        const gate = this.#gates[shut.findIndex((other) => other === wall)];
        if (gate) this.#world?.live.moveGate(gate.id, gate.open > 0 ? 0 : 1, openingS);
        return gate !== undefined;
    }

    #wallOf({ points, crestM, footM }: Gate, thicknessM: number): Group {
        const wall = new Group();
        points.slice(1).forEach((to, index) => {
            const from = points[index]!;
            const block = new Mesh(this.#block, this.#concrete);
            block.position.set(MathUtils.lerp(from.x, to.x, 0.5), 0, MathUtils.lerp(from.z, to.z, 0.5));
            block.scale.set(Math.hypot(to.x - from.x, to.z - from.z), crestM - footM + footingM, thicknessM);
            block.rotation.y = Math.atan2(from.z - to.z, to.x - from.x);
            block.castShadow = block.receiveShadow = true;
            wall.add(block);
        });
        return wall;
    }
}

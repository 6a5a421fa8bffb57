// The controls of wind, sea, light, water and quality, and the address that holds them.
import { waterTypes } from 'tarn-water';
import type { Quality } from 'tarn-water/webgpu';
import { type View, writeAddress } from '../address.ts';
import type { Viewer } from '../viewer.ts';
import { element } from './elements.ts';

/** Safari refuses more than a hundred changes of the address in half a minute. */
const addressDelayMs = 350;

function clock(hour: number): string {
    const minutes = Math.round(60 * hour);
    return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
}

const sliders = {
    wind: (speedMps: number) => `${speedMps.toFixed(1)} m/s`,
    from: (bearingDeg: number) => `${Math.round(bearingDeg)}°`,
    swell: (heightM: number) => `${heightM.toFixed(1)} m`,
    tide: (riseM: number) => `${riseM.toFixed(1)} m`,
    hour: clock,
};

export function bindSettings(viewer: Viewer): void {
    const water = element('water', HTMLSelectElement);
    const quality = element('quality', HTMLSelectElement);
    const sliderNames = Object.keys(sliders) as (keyof typeof sliders)[];
    for (const name of sliderNames) {
        const slider = element(name, HTMLInputElement);
        slider.addEventListener('input', () => viewer.change({ [name]: slider.valueAsNumber }));
    }
    water.append(...waterTypes().map(({ name }) => new Option(name)));
    water.addEventListener('change', () => viewer.change({ water: water.value || undefined }));
    quality.addEventListener('change', () => viewer.change({ quality: quality.value as Quality }));
    element('controls').addEventListener('change', ({ target }) =>
        viewer.change({ controls: (target as HTMLInputElement).value as View['controls'] }),
    );

    let addressTimer = 0;
    let shown = '';
    viewer.addEventListener('view', () => {
        clearTimeout(addressTimer);
        addressTimer = window.setTimeout(
            () => viewer.place && history.replaceState(null, '', writeAddress(viewer.view)),
            addressDelayMs,
        );

        const { settings } = viewer;
        if (shown === (shown = JSON.stringify(settings))) return;
        const tide = element('tide', HTMLInputElement);
        [tide.min, tide.max] = settings.tides.map(String) as [string, string];
        tide.disabled = element('swell', HTMLInputElement).disabled = !viewer.sea;
        for (const name of sliderNames) {
            const value = name === 'from' && settings.from < 0 ? settings.from + 360 : settings[name];
            element(name, HTMLInputElement).valueAsNumber = value;
            element(`${name}-value`).textContent = sliders[name](value);
        }
        water.value = settings.water ?? '';
        quality.value = settings.quality;
        element(settings.controls, HTMLInputElement).checked = true;
        element('pause').textContent = settings.paused ? 'Play' : 'Pause';
    });
    addEventListener('hashchange', () => clearTimeout(addressTimer));
}

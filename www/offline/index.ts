// Makes the page work with the network off.

import type { Classifier } from "aislewise";
import { type Listener, modelUrl } from "../categories.js";
import { byId, showingErrors } from "../dom.js";

export function startOffline(): Listener {
  const button = byId<HTMLButtonElement>("keep-photos");
  const label = button.textContent;
  let classifier: Classifier | undefined;
  let isRegistered = false;

  // The photo encoder is the largest download, so it is fetched only for a photo, or for an installed page.
  const keepPhotos = async (): Promise<void> => {
    button.disabled = true;
    const fine = await showingErrors(
      "load-error",
      async () => void (await classifier?.suggest({ photo: new ImageData(1, 1) })),
    );
    if (fine) button.textContent = "Photos are read offline";
    else button.disabled = false;
  };
  button.onclick = keepPhotos;
  addEventListener("appinstalled", () => void keepPhotos());

  return {
    onClassifier(next) {
      classifier = next;
      Object.assign(button, { disabled: !next, textContent: label });
      // Only now, so that keeping the page does not slow its first answer.
      if (next && !isRegistered) void register().catch(() => undefined);
      isRegistered ||= Boolean(next);
    },
  };
}

async function register(): Promise<void> {
  const { serviceWorker } = navigator;
  await serviceWorker.register("service-worker.js");
  if (!serviceWorker.controller) await new Promise((resolve) => (serviceWorker.oncontrollerchange = resolve));
  // On a first visit, the manifest was fetched before there was a service worker to keep it.
  if (modelUrl) await fetch(`${modelUrl.replace(/\/(manifest\.json)?$/, "")}/manifest.json`);
  byId("offline").hidden = false;
}

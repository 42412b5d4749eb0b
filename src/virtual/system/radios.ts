import type { Device } from "../device.ts";

/** Estimates: how long a network takes to come up, and to be torn down. */
const CONNECT_MS = 3_000;
const DISCONNECT_MS = 500;

/** Wi-Fi, mobile data and airplane mode, with the states of `wifi_on` as WifiSettingsStore has them. */
export class Radios {
  /** Whether there is a default network. It follows the switches after a while. */
  online = true;
  private cancel: (() => void) | undefined;

  constructor(private readonly device: Device) {}

  get airplane(): boolean {
    return this.device.settings.get("global/airplane_mode_on") === "1";
  }

  private get wifi(): string | undefined {
    return this.device.settings.get("global/wifi_on");
  }

  setWifi(on: boolean): void {
    this.put("wifi_on", !on ? "0" : this.airplane ? "2" : "1");
  }

  setData(on: boolean): void {
    this.put("mobile_data", on ? "1" : "0");
  }

  setAirplane(on: boolean): void {
    if (on === this.airplane) return;
    this.put("airplane_mode_on", on ? "1" : "0");
    if (on ? this.wifi === "1" : this.wifi !== "0") this.put("wifi_on", on ? "3" : "1");
  }

  private put(name: string, value: string): void {
    const { device } = this;
    device.putSetting(`global/${name}`, value);
    const hasWifi = this.wifi === "1" || this.wifi === "2";
    // A phone that adb reaches by its address is reached over Wi-Fi.
    if (!hasWifi && device.phone && device.serial.includes(":")) device.inject("offline");
    const online = hasWifi || (!this.airplane && device.settings.get("global/mobile_data") === "1");
    this.cancel?.();
    this.cancel = device.timing.after(device.timing.paced(online ? CONNECT_MS : DISCONNECT_MS), () => {
      this.online = online;
      device.display.changed();
    });
  }
}

/** The location service, with its test providers. */
export class Locations {
  enabled = true;
  /** The shell's mode for the app-op `android:mock_location`; undefined is the default, which denies it. */
  shellMode: string | undefined;
  /** By name, whether each test provider is enabled. */
  readonly testProviders = new Map<string, boolean>();
  /** An app's requests for updates. A place that was reported before one was made does not reach it. */
  readonly listeners = new Set<(provider: string, place: string) => void>();

  report(provider: string, place: string): void {
    if (!this.enabled || !this.testProviders.get(provider)) return;
    for (const listener of this.listeners) listener(provider, place);
  }
}

import { AsyncDirective, directive } from "lit/async-directive.js";

/** Short enough that nothing keeps moving beside the text that explains it. */
export const ANIMATION_SECONDS = 4;

type Frame = (seconds: number) => unknown;

/** Redraws one part of a template, frame by frame, without rendering the rest again. */
class Animated extends AsyncDirective {
  private subject: unknown;
  private frame: Frame = () => undefined;
  private start = -Infinity;
  private request = 0;

  /** Starts over when `subject` changes. Without one, or with reduced motion, it shows the last frame. */
  override render(subject: unknown, frame: Frame): unknown {
    this.frame = frame;
    if (subject !== this.subject) {
      this.subject = subject;
      const still = !subject || matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.start = still ? -Infinity : performance.now();
    }
    return this.draw();
  }

  protected override disconnected(): void {
    cancelAnimationFrame(this.request);
  }

  protected override reconnected(): void {
    this.setValue(this.draw());
  }

  private draw(): unknown {
    const seconds = Math.min((performance.now() - this.start) / 1000, ANIMATION_SECONDS);
    cancelAnimationFrame(this.request);
    if (seconds < ANIMATION_SECONDS) this.request = requestAnimationFrame(() => this.setValue(this.draw()));
    return this.frame(seconds);
  }
}

export const animated = directive(Animated);

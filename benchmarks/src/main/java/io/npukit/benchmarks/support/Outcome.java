package io.npukit.benchmarks.support;

/** How every benchmark ends: with its report, or with the reason why there is none. */
public final class Outcome {
  /** Measures, and returns the report. */
  public interface Work {
    String measure(Cleanup cleanup) throws Exception;
  }

  private Outcome() {}

  /** Prints either, closes what the work opened, and returns the exit status. */
  public static int of(Work work) throws InterruptedException {
    try (Cleanup cleanup = Cleanup.alsoAtExit()) {
      System.out.print(work.measure(cleanup));
      return 0;
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      System.err.println("Cannot measure: " + e.getMessage());
      return 1;
    }
  }
}

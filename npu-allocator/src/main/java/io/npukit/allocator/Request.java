package io.npukit.allocator;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The chips that one pod asks for. Immutable and thread-safe. */
public final class Request {
  /** How far the pod's job reaches, which decides whether its chips need their network ports. */
  public enum Scope {
    /** The job is this pod alone, and needs no port. This is the default. */
    ONE_POD,
    /**
     * The job has several pods. Chips with an unhealthy port are out, except on training and
     * inference cards. An A3 pod gets only whole modules. A Box16 pod of over 8 chips gets half
     * from each ring, paired or not.
     */
    SEVERAL_PODS,
    /**
     * As {@link #SEVERAL_PODS}, but the whole job lies in one super pod. It needs no port on an A3
     * node that has a super-pod ID.
     */
    ONE_SUPER_POD_BLOCK
  }

  private static final ChipSet NO_CHIPS = ChipSet.of();

  private final int count;
  private final ChipSet mustInclude;
  private final Scope scope;

  private Request(int count, ChipSet mustInclude, Scope scope) {
    this.scope = scope;
    this.count = count;
    this.mustInclude = mustInclude;
  }

  /**
   * Returns a request for exactly {@code count} chips.
   *
   * @throws IllegalArgumentException if the count is below 1
   */
  public static Request of(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("A request must be for 1 chip or more, got " + count);
    }
    return new Request(count, NO_CHIPS, Scope.ONE_POD);
  }

  /**
   * Returns this request with further chips that the answer must hold, such as those of a pod's
   * init container. They count towards the size, and are taken whether or not they are free or
   * healthy.
   *
   * @throws IllegalArgumentException if that makes more chips than the count
   */
  public Request including(ChipSet mustInclude) {
    ChipSet all = this.mustInclude.union(mustInclude);
    if (all.size() > count) {
      throw new IllegalArgumentException(
          "A request for %s cannot include all of %s. Must-include chips count towards its size."
              .formatted(Words.count(count, "chip"), all));
    }
    return new Request(count, all, scope);
  }

  /** Returns this request as that of a pod in a job of the given scope. */
  public Request withScope(Scope jobScope) {
    return new Request(count, mustInclude, Objects.requireNonNull(jobScope, "scope"));
  }

  /** Returns how far the pod's job reaches. */
  public Scope scope() {
    return scope;
  }

  /** Returns the number of chips, the must-include ones among them. */
  public int count() {
    return count;
  }

  /** Returns the chips that the answer must hold. */
  public ChipSet mustInclude() {
    return mustInclude;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Request request
        && count == request.count
        && scope == request.scope
        && mustInclude.equals(request.mustInclude);
  }

  @Override
  public int hashCode() {
    return Objects.hash(count, mustInclude, scope);
  }

  @Override
  public String toString() {
    return Words.count(count, "chip")
        + (mustInclude.isEmpty() ? "" : " including " + mustInclude)
        + (scope == Scope.ONE_POD ? "" : " for a multi-pod job");
  }
}

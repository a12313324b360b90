package io.npukit.node.policy;

import static io.npukit.node.store.StateFile.field;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How often and how long one chip's faults have come, and the levels that the policy's rules impose
 * for that. Immutable and bounded in size. A step that changes nothing returns an equal value, so a
 * caller can save the history whenever it differs. Time counts in whole milliseconds.
 */
public final class FaultHistory {
  /** The history of a chip that has had no fault. */
  public static final FaultHistory NONE = new FaultHistory(Map.of(), false);

  /** Twice what the driver can list. */
  static final int MOST_CODES = 256;

  /** Codes without a rule are remembered for a rule to come, and must not crowd out the others. */
  private static final int MOST_CODES_WITHOUT_RULE = 64;

  private final Map<FaultCode, Track> tracks;
  private final boolean timed;

  private FaultHistory(Map<FaultCode, Track> tracks, boolean timed) {
    this.tracks = Map.copyOf(tracks);
    this.timed = timed;
  }

  /**
   * Takes in the codes that are active now. Call it at each poll and event, and each second while
   * {@link #isTimed}. A code that was not active before is one occurrence, so do not call it after
   * a start until a poll has told what is active.
   */
  public FaultHistory observe(FaultPolicy policy, Set<FaultCode> active, Instant now) {
    if (tracks.isEmpty() && active.isEmpty()) {
      return NONE;
    }
    Instant time = now.truncatedTo(ChronoUnit.MILLIS);
    return settled(policy, polled(policy, active, time), time);
  }

  /**
   * Like {@link #observe}, for the first observation after a start. A link that is down, and was
   * not when last seen, has been so for an unknown time, and counts as past its timeout.
   */
  public FaultHistory found(FaultPolicy policy, Set<FaultCode> active, Instant now) {
    Instant time = now.truncatedTo(ChronoUnit.MILLIS);
    Map<FaultCode, Track> next = polled(policy, active, time);
    if (!track(tracks, FaultPolicy.LINK_DOWN).episode().isActive()) {
      next.computeIfPresent(FaultPolicy.LINK_DOWN, (code, it) -> it.ofUnknownAge(policy, time));
    }
    return settled(policy, next, time);
  }

  /**
   * Takes in one event of the driver; call {@link #observe} next. Each one-off counts, and so does
   * a fault that returns between two polls. An occurrence of which both a poll and an event tell
   * counts once.
   */
  public FaultHistory signalled(
      FaultPolicy policy, FaultCode code, FaultEvent.Kind kind, Instant now) {
    Instant time = now.truncatedTo(ChronoUnit.MILLIS);
    Map<FaultCode, Track> next = aged(policy, time);
    if (kind != FaultEvent.Kind.RECOVERED) {
      admit(policy, next, code);
    }
    next.computeIfPresent(code, (key, it) -> it.signalled(policy, kind, time));
    return settled(policy, next, time);
  }

  /** Returns the levels that rules impose, as of the last step, in the order of their codes. */
  public List<Escalation> escalations() {
    return tracks.isEmpty() ? List.of() : sorted().flatMap(Track::escalations).toList();
  }

  /**
   * Drops the counts and all that frequency rules have imposed. A fault that is still active is not
   * counted again, and what a duration rule imposes stays.
   */
  public FaultHistory released() {
    Map<FaultCode, Track> next = new HashMap<>(tracks);
    next.replaceAll((code, track) -> track.released());
    next.values().removeIf(track -> !track.episode().isActive() && track.lasting().isEmpty());
    return new FaultHistory(next, timed && !next.isEmpty());
  }

  /** Returns the active codes to disregard, as they may be mere echoes of a memory error. */
  public Set<FaultCode> suppressed() {
    return tracks.isEmpty()
        ? Set.of()
        : tracks.values().stream()
            .filter(track -> track.echo().suppresses() && track.episode().isActive())
            .map(Track::code)
            .collect(Collectors.toUnmodifiableSet());
  }

  /** Returns whether time alone may change the escalations or suppressions within minutes. */
  public boolean isTimed() {
    return timed;
  }

  /** Returns the form to store. */
  public JsonObject toJson() {
    JsonArray faults = new JsonArray();
    sorted().map(TrackFormat::encode).forEach(faults::add);
    JsonObject json = new JsonObject();
    json.addProperty("timed", timed);
    json.add("faults", faults);
    return json;
  }

  /** Reads what {@link #toJson} wrote, and throws an unchecked exception for anything else. */
  public static FaultHistory fromJson(JsonObject json) {
    Map<FaultCode, Track> tracks = new HashMap<>();
    for (JsonElement fault : field(json, "faults").getAsJsonArray()) {
      Track track = TrackFormat.decode(fault.getAsJsonObject());
      if (tracks.put(track.code(), track) != null || tracks.size() > MOST_CODES) {
        throw new IllegalArgumentException("fault " + track.code() + " is one entry too many");
      }
    }
    return new FaultHistory(tracks, TrackFormat.flag(json, "timed"));
  }

  private Map<FaultCode, Track> aged(FaultPolicy policy, Instant now) {
    Map<FaultCode, Track> next = new HashMap<>(tracks);
    next.replaceAll((code, track) -> track.aged(policy, now));
    return next;
  }

  private Map<FaultCode, Track> polled(FaultPolicy policy, Set<FaultCode> active, Instant now) {
    Map<FaultCode, Track> next = aged(policy, now);
    next.values().removeIf(track -> isSpent(policy, track, active, now));
    new TreeSet<>(active).forEach(code -> admit(policy, next, code));
    next.replaceAll((code, track) -> track.polled(policy, active.contains(code), now));
    return next;
  }

  /** Makes room first, so that the same observation twice gives the same history. */
  private static boolean isSpent(
      FaultPolicy policy, Track track, Set<FaultCode> active, Instant now) {
    return !active.contains(track.code())
        && !track.polled(policy, false, now).isWorthKeeping(policy, now);
  }

  private static void admit(FaultPolicy policy, Map<FaultCode, Track> tracks, FaultCode code) {
    boolean wanted = policy.hasRuleFor(code) || Echo.concerns(policy, code);
    if (tracks.size() < (wanted ? MOST_CODES : MOST_CODES_WITHOUT_RULE)) {
      tracks.putIfAbsent(code, Track.blank(code));
    }
  }

  private static FaultHistory settled(FaultPolicy policy, Map<FaultCode, Track> next, Instant now) {
    Track memory = track(next, Echo.MEMORY_ERROR);
    next.replaceAll((code, track) -> track.compared(policy, memory, now).timed(policy, now));
    next.values().removeIf(track -> !track.isWorthKeeping(policy, now));
    return new FaultHistory(next, next.values().stream().anyMatch(it -> it.isTimed(policy, now)));
  }

  private static Track track(Map<FaultCode, Track> tracks, FaultCode code) {
    return tracks.getOrDefault(code, Track.blank(code));
  }

  private Stream<Track> sorted() {
    return tracks.values().stream().sorted(Comparator.comparing(Track::code));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FaultHistory that && timed == that.timed && tracks.equals(that.tracks);
  }

  @Override
  public int hashCode() {
    return Objects.hash(tracks, timed);
  }

  @Override
  public String toString() {
    return toJson().toString();
  }
}

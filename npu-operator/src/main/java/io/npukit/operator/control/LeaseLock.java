package io.npukit.operator.control;

import com.google.gson.JsonObject;
import io.kubernetes.client.extended.leaderelection.LeaderElectionRecord;
import io.kubernetes.client.extended.leaderelection.Lock;
import io.kubernetes.client.openapi.ApiException;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Date;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Lease for client-java's elector, whose own would load every model of every API group. */
@SuppressWarnings("JavaUtilDate") // The elector's record has them.
final class LeaseLock implements Lock {
  private static final Logger log = LoggerFactory.getLogger(LeaseLock.class);
  private static final String NAME = "npukit-operator";
  private static final DateTimeFormatter MICROSECONDS =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);

  private final KubeClient client;
  private final String collection;
  private final String identity;
  private volatile JsonObject metadata = Json.object("name", NAME);
  private volatile Optional<Long> renewedAt = Optional.empty();

  LeaseLock(KubeClient client, String namespace, String identity) {
    this.client = client;
    this.collection =
        KubeClient.path("apis", "coordination.k8s.io", "v1", "namespaces", namespace, "leases");
    this.identity = identity;
  }

  /** A process that was frozen learns from this, before its elector does, that it may be late. */
  boolean wasRenewedWithin(Duration time) {
    return renewedAt.filter(nanos -> System.nanoTime() - nanos < time.toNanos()).isPresent();
  }

  @Override
  public LeaderElectionRecord get() throws ApiException {
    JsonObject lease;
    try {
      lease = client.get(describe());
    } catch (KubeException e) {
      throw new ApiException(e.status().orElse(0), String.valueOf(e.getMessage()));
    }
    metadata = KubeJson.child(lease, "metadata");
    return recordOf(KubeJson.child(lease, "spec"));
  }

  @Override
  public boolean create(LeaderElectionRecord record) {
    return write(record, true);
  }

  @Override
  public boolean update(LeaderElectionRecord record) {
    return write(record, false);
  }

  @Override
  public String identity() {
    return identity;
  }

  @Override
  public String describe() {
    return collection + "/" + NAME;
  }

  private boolean write(LeaderElectionRecord record, boolean create) {
    JsonObject spec = specOf(record);
    JsonObject lease =
        Json.object("metadata", create ? Json.object("name", NAME) : metadata, "spec", spec);
    long began = System.nanoTime();
    try {
      JsonObject stored =
          create ? client.create(collection, lease) : client.replace(describe(), lease);
      metadata = KubeJson.child(stored, "metadata");
      renewedAt = Optional.of(began).filter(any -> identity.equals(record.getHolderIdentity()));
      return true;
    } catch (KubeException e) {
      if (!e.hasStatus(409)) {
        log.warn("Cannot write the Lease. {}", e.getMessage());
      }
      return false;
    }
  }

  /** The elector takes a Lease at once only if its holder is null, and waits out an empty one. */
  static LeaderElectionRecord recordOf(JsonObject spec) {
    String holder = KubeJson.text(spec, "holderIdentity");
    return new LeaderElectionRecord(
        holder.isEmpty() ? null : holder,
        Integer.parseInt("0" + KubeJson.text(spec, "leaseDurationSeconds")),
        date(KubeJson.text(spec, "acquireTime")),
        date(KubeJson.text(spec, "renewTime")),
        Integer.parseInt("0" + KubeJson.text(spec, "leaseTransitions")));
  }

  /** The record with which the elector gives a Lease up has neither a holder nor times. */
  static JsonObject specOf(LeaderElectionRecord record) {
    JsonObject spec =
        Json.object(
            "leaseDurationSeconds", record.getLeaseDurationSeconds(),
            "leaseTransitions", record.getLeaderTransitions());
    if (record.getHolderIdentity() != null) {
      spec.addProperty("holderIdentity", record.getHolderIdentity());
      spec.addProperty("acquireTime", MICROSECONDS.format(record.getAcquireTime().toInstant()));
      spec.addProperty("renewTime", MICROSECONDS.format(record.getRenewTime().toInstant()));
    }
    return spec;
  }

  private static Date date(String time) {
    return Date.from(time.isEmpty() ? Instant.EPOCH : Instant.parse(time));
  }
}

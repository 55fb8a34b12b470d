package io.heraldmq.cluster.raft;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcFactory;
import org.apache.ratis.grpc.server.GrpcServices;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.util.ProtoUtils;

/**
 * Ratis's gRPC, but a follower confirms no entry before it is on disk. Ratis would confirm a resent
 * one as soon as it is in memory, though its write has failed or not yet ended.
 *
 * <p>Ratis makes one of these from the name of the class.
 */
public final class SyncedReplies implements RpcType {
  private static final long POLL_MILLIS = 5;

  @Override
  public String name() {
    return SyncedReplies.class.getName();
  }

  @Override
  public RpcFactory newFactory(Parameters parameters) {
    return new GrpcFactory(parameters) {
      @Override
      public GrpcServices newRaftServerRpc(RaftServer server) {
        return super.newRaftServerRpc(guarded(server));
      }
    };
  }

  private static RaftServer guarded(RaftServer server) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("appendEntriesAsync")) {
            return append(server, (AppendEntriesRequestProto) arguments[0]);
          }
          try {
            return method.invoke(server, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (RaftServer)
        Proxy.newProxyInstance(
            RaftServer.class.getClassLoader(), new Class<?>[] {RaftServer.class}, handler);
  }

  private static CompletableFuture<AppendEntriesReplyProto> append(
      RaftServer server, AppendEntriesRequestProto request) throws IOException {
    if (request.getEntriesCount() == 0) {
      return server.appendEntriesAsync(request);
    }
    RaftServer.Division group =
        server.getDivision(ProtoUtils.toRaftGroupId(request.getServerRequest().getRaftGroupId()));
    return server
        .appendEntriesAsync(request)
        .thenCompose(
            reply -> {
              var held = new CompletableFuture<AppendEntriesReplyProto>();
              releaseOnceSynced(group, reply, held);
              return held;
            });
  }

  private static void releaseOnceSynced(
      RaftServer.Division group,
      AppendEntriesReplyProto reply,
      CompletableFuture<AppendEntriesReplyProto> held) {
    // Before the term, since what is synced in a later one may be another leader's entry.
    boolean synced = reply.getMatchIndex() <= group.getRaftLog().getFlushIndex();
    if (reply.getResult() != AppendResult.SUCCESS) {
      held.complete(reply);
    } else if (!group.getInfo().isAlive() || group.getInfo().getCurrentTerm() != reply.getTerm()) {
      held.completeExceptionally(new IOException("The group has closed, or had an election"));
    } else if (synced) {
      held.complete(reply);
    } else {
      CompletableFuture.delayedExecutor(POLL_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(() -> releaseOnceSynced(group, reply, held));
    }
  }
}

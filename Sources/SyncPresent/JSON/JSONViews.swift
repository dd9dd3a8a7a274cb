import FoundationEssentials
import SyncCache
import SyncCore

// The JSON output. Its keys are the columns of the SQL views, and its times are Unix seconds.

extension ListSummary {
  package var json: JSON {
    [
      "name": name,
      "source": source,
      "title": title,
      "revision": revision,
      "entry_count": entryCount,
      "has_more": hasMore,
      "refreshed_at": refreshedAt,
      "stale_at": staleAt,
      "expires_at": expiresAt,
      "last_error": lastError,
      "stale": freshness == .stale,
      "freshness": freshness.rawValue,
      "next_refresh_at": shownNextRefresh,
      "refresh_interval": refreshInterval?.wholeSeconds,
    ]
  }

  /// A list that is due at once is stored with a time of zero or less, which is no date to show.
  private var shownNextRefresh: Date? {
    guard let due = nextRefreshAt else { return nil }
    let shown = max(due, refreshedAt ?? due)
    return shown.unixSeconds > 0 ? shown : nil
  }
}

extension Arrival {
  package func json(on list: String) -> JSON {
    entry.json(after: ["seq": seq, "list": list, "arrived_at": arrivedAt])
  }
}

extension Page {
  package var jsonBytes: [UInt8] {
    let rows = entries.enumerated().lazy.map { index, entry in
      entry.json(after: ["list": list.name, "position": firstPosition + index])
    }
    return list.json.bytes(adding: "entries", asArrayOf: rows)
  }
}

extension Entry {
  fileprivate func json(after place: JSON) -> JSON {
    .object((place.members ?? []) + (json.members ?? []))
  }
}

extension EntryDetail {
  package var json: JSON {
    let comments = thread?.comments.enumerated().map { index, comment in
      comment.json(storyID: Int(entry.id), position: index + 1)
    }
    return entry.json.merging([
      "stale": isStale,
      "comments": comments,
      "truncated": thread?.isTruncated,
      "article": article?.json,
      "article_error": articleError,
    ])
  }
}

extension Article {
  fileprivate var json: JSON {
    [
      "url": url,
      "title": title,
      "author": author,
      "text": text,
      "html": html,
      "word_count": wordCount,
      "fetched_at": fetchedAt,
    ]
  }
}

extension Comment {
  fileprivate func json(storyID: Int?, position: Int) -> JSON {
    [
      "story_id": storyID,
      "position": position,
      "depth": depth,
      "id": id,
      "parent_id": parentID,
      "author": author,
      "text": text,
      "html": html,
      "published_at": publishedAt,
      "removed": isRemoved,
    ]
  }
}

extension SavedResponse {
  package var json: JSON {
    [
      "url": url,
      "content_type": contentType,
      "data": body.base64EncodedString(),
    ]
  }
}

extension Status {
  package var json: JSON {
    let limits: JSON = [
      "max_entries": entries.hasLimit ? entries.limit : nil as Int?,
      "max_responses": responses.limit,
      "max_size": bytes.limit,
    ]
    let requests: JSON = [
      "downloaded": activity.downloaded,
      "not_modified": activity.notModified,
      "failed": activity.failed,
      "hit_rate": activity.requestHitRate,
    ]
    let reads: JSON = [
      "hits": activity.hits,
      "misses": activity.misses,
      "hit_rate": activity.readHitRate,
    ]
    let quotaBySource = JSON.object(quotas.map { JSON.Member($0.source, $0.json) })
    let sizes = bytesBySource.sorted { $0.key < $1.key }.map { JSON.Member($0.key, $0.value.json) }
    return [
      "healthy": isHealthy,
      "worker": worker.rawValue,
      "lists": lists.map(\.json),
      "entries": entries.total,
      "responses": responses.total,
      "bytes": bytes.total,
      "bytes_by_source": JSON.object(sizes),
      "limits": limits,
      "requests": requests,
      "reads": reads,
      "quota": quotaBySource,
    ]
  }
}

extension Status.Quota {
  fileprivate var json: JSON {
    [
      "units": units,
      "not_modified": notModified,
      "limit": limit,
      "remaining": remaining,
      "resets_at": resetsAt,
    ]
  }
}

extension Health {
  package var json: JSON { ["healthy": isHealthy, "lists": lists.map(\.json)] }
}

extension ListNews {
  package var json: JSON {
    ["list": list.name, "revision": list.revision, "new_entries": newEntryCount]
  }
}

extension WorkerState {
  /// What a reader is told of a request that it has made.
  package func json(ofRequestThatIsDone isDone: Bool) -> JSON {
    ["state": isDone ? "done" : "queued", "worker": rawValue]
  }
}

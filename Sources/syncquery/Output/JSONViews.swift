import SyncCache
import SyncCore

// The JSON output. Its keys are the columns of the SQL views, and its times are Unix seconds.

extension ListSummary {
  var json: JSON {
    [
      "name": name, "source": source, "title": title, "revision": revision,
      "entry_count": entryCount,
      "has_more": hasMore, "refreshed_at": refreshedAt, "stale_at": staleAt,
      "expires_at": expiresAt,
      "last_error": lastError, "stale": freshness == .stale, "freshness": freshness.rawValue,
      "next_refresh_at": nextRefreshAt.map { max($0, refreshedAt ?? $0) }.flatMap {
        $0.unixSeconds > 0 ? $0 : nil
      },
    ]
  }
}

extension Entry {
  var json: JSON {
    [
      "source": source, "id": id, "kind": kind.rawValue, "title": title, "url": url,
      "author": author, "text": text,
      "html": html, "published_at": publishedAt, "image_url": imageURL, "score": score,
      "comment_count": commentCount,
      "details": JSON(text: details), "first_seen_at": firstSeenAt, "refreshed_at": refreshedAt,
    ]
  }
}

extension Page {
  func json(limit: Int) -> JSON {
    let rows = entries.prefix(limit).enumerated().map { index, entry in
      (["list": list.name, "position": firstPosition + index] as JSON).merging(entry.json)
    }
    return list.json.merging(["entries": rows])
  }
}

extension EntryDetail {
  var json: JSON {
    let comments = thread?.comments.enumerated().map { index, comment -> JSON in
      [
        "story_id": Int(entry.id), "position": index + 1, "depth": comment.depth, "id": comment.id,
        "parent_id": comment.parentID, "author": comment.author, "text": comment.text,
        "html": comment.html,
        "published_at": comment.publishedAt, "removed": comment.isRemoved,
      ]
    }
    return entry.json.merging([
      "stale": isStale, "comments": comments, "truncated": thread?.isTruncated,
    ])
  }
}

extension Status {
  var json: JSON {
    let quota = quotas.map { quota in
      JSON.Member(
        quota.source,
        [
          "units": quota.units, "not_modified": quota.notModified, "limit": quota.limit,
          "remaining": quota.remaining,
          "resets_at": quota.resetsAt,
        ])
    }
    let requests: JSON = [
      "downloaded": activity.downloaded, "not_modified": activity.notModified,
      "failed": activity.failed,
      "hit_rate": activity.requestHitRate,
    ]
    let reads: JSON = [
      "hits": activity.hits, "misses": activity.misses, "hit_rate": activity.readHitRate,
    ]
    let limits: JSON = [
      "max_entries": entries.limit, "max_responses": responses.limit, "max_size": bytes.limit,
    ]
    return [
      "healthy": isHealthy, "worker": worker.rawValue, "lists": lists.map(\.json),
      "entries": entries.total,
      "responses": responses.total, "bytes": bytes.total, "limits": limits, "requests": requests,
      "reads": reads,
      "quota": JSON.object(quota),
    ]
  }
}

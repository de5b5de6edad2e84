// Muster's client kit for C#: one player's side of one ticket. Copy this file into your game.
// It needs only .NET Standard 2.1 and C# 8. MIT licence.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace Muster
{
    /// <summary>A ticket as its player sees it. A field that it lacks is null.</summary>
    public sealed class Ticket
    {
        public string Id { get; }
        /// <summary>searching, accepting, placing, matched, cancelled or timed_out;
        /// or aborted, for a matched ticket whose match was called off.</summary>
        public string State { get; }
        public string Reason { get; }
        public string Detail { get; }
        /// <summary>The likely whole wait, in seconds. It is null while no match is in sight.</summary>
        public double? EstimateSeconds { get; }
        public bool NoMatchInSight { get; }
        public string MatchId { get; }
        /// <summary>In a ready check: its deadline, who of this ticket has accepted, and the match's count.</summary>
        public DateTimeOffset? AcceptBy { get; }
        public IReadOnlyList<string> Accepted { get; }
        public int? ReadyAccepted { get; }
        public int? ReadyOf { get; }
        /// <summary>What placement answered, as JSON: for everyone, and for this player alone.</summary>
        public string ConnectionJson { get; }
        public string PlayerConnectionJson { get; }
        public string NextTicketId { get; }
        /// <summary>The whole ticket, for the fields that the API's manual has beside these.</summary>
        public string Json { get; }

        internal Ticket(JsonValue data, bool aborted)
        {
            Id = data["id"]?.Text;
            State = aborted ? "aborted" : data["state"]?.Text;
            Reason = data["reason"]?.Text;
            Detail = data["detail"]?.Text;
            NoMatchInSight = data["estimate"]?["no_match_in_sight"] != null; // it is left out when false
            EstimateSeconds = NoMatchInSight ? null : data["estimate"]?["p50_s"]?.Number;
            MatchId = data["match_id"]?.Text;
            AcceptBy = data["accept_by"]?.Time;
            Accepted = data["accepted"]?.Parts.Select(player => player.Text).ToList();
            ReadyAccepted = (int?)data["ready"]?["accepted"]?.Number;
            ReadyOf = (int?)data["ready"]?["of"]?.Number;
            ConnectionJson = data["connection"]?.Source;
            PlayerConnectionJson = data["player_connection"]?.Source;
            NextTicketId = data["next_ticket_id"]?.Text;
            Json = data.Source;
        }
    }

    /// <summary>A refusal that trying again would not change, or the last failure of a service that stayed away.</summary>
    public sealed class MusterException : Exception
    {
        /// <summary>It is 0 if no answer came.</summary>
        public int Status { get; }
        public string Code { get; }
        internal TimeSpan RetryAfter { get; set; }
        internal bool Passing => Status == 0 || Status == 408 || Status == 429 || Status >= 500;

        internal MusterException(int status, JsonValue problem)
            : base(problem?["detail"]?.Text ?? $"status {status}")
        {
            Status = status;
            Code = problem?["code"]?.Text ?? "unknown";
        }

        internal MusterException(Exception cause) : base(cause.Message, cause) => Code = "unreachable";
    }

    /// <summary>Your backend creates the ticket, and hands its id and this player's token to the game.</summary>
    public sealed class TicketClient
    {
        // The service sends something every 10 seconds, so a connection that is silent for this long is dead.
        static readonly TimeSpan Silence = TimeSpan.FromSeconds(25);
        static readonly HttpClient Http = new HttpClient { Timeout = Timeout.InfiniteTimeSpan };

        readonly string url, player, token;
        volatile string ticketId;

        public TicketClient(string url, string ticketId, string player, string token)
        {
            this.url = url.TrimEnd('/');
            this.ticketId = ticketId;
            this.player = player;
            this.token = token;
        }

        /// <summary>Yields the ticket now and at each change, until it has ended or its match has. It goes on into the
        /// successor of a ticket whose match is aborted. After a lost connection it yields the present state again.</summary>
        public async IAsyncEnumerable<Ticket> FollowAsync([EnumeratorCancellation] CancellationToken stop = default)
        {
            var retries = new Retries();
            EventStream stream = null;
            try
            {
                while (true)
                {
                    Ticket ticket;
                    try
                    {
                        stream ??= await OpenAsync(stop);
                        ticket = await stream.NextAsync(stop);
                    }
                    catch (Exception failure) when (IsOfTheService(failure))
                    {
                        stream?.Dispose();
                        stream = null;
                        await retries.PauseAsync(failure, stop);
                        continue;
                    }
                    if (ticket == null) yield break;
                    retries = new Retries();
                    ticketId = ticket.NextTicketId ?? ticket.Id;
                    yield return ticket;
                }
            }
            finally
            {
                stream?.Dispose();
            }
        }

        /// <summary>Says yes in a ready check. It is false if that check is over.</summary>
        public Task<bool> AcceptAsync(string matchId, CancellationToken stop = default) =>
            InTimeAsync("stale_match", CallAsync(HttpMethod.Post, "/accept", Answer(matchId), stop));

        /// <summary>Says no in a ready check, which earns a cooldown. It is false if that check is over.</summary>
        public Task<bool> DeclineAsync(string matchId, CancellationToken stop = default) =>
            InTimeAsync("stale_match", CallAsync(HttpMethod.Post, "/decline", Answer(matchId), stop));

        /// <summary>
        /// Leaves the queue, which in a ready check is to decline. It is false if the ticket has a match already,
        /// though it still leaves if that match then finds no server.
        /// </summary>
        public Task<bool> CancelAsync(CancellationToken stop = default) =>
            InTimeAsync("already_matched", CallAsync(HttpMethod.Delete, "", null, stop));

        /// <summary>Says why the ticket is still searching. It refuses with wrong_state for one that is not.</summary>
        public async Task<(string Reason, string Summary)> ExplainAsync(CancellationToken stop = default)
        {
            var why = await CallAsync(HttpMethod.Get, "/explain", null, stop);
            return (why["reason"].Text, why["summary"].Text);
        }

        string Answer(string matchId) =>
            $"{{\"player\":{JsonValue.Quote(player)},\"match_id\":{JsonValue.Quote(matchId)}}}";

        static async Task<bool> InTimeAsync(string tooLate, Task call)
        {
            try
            {
                await call;
                return true;
            }
            catch (MusterException refusal) when (refusal.Code == tooLate)
            {
                return false;
            }
        }

        // Every request is safe to repeat.
        async Task<JsonValue> CallAsync(HttpMethod method, string path, string body, CancellationToken stop)
        {
            var retries = new Retries();
            while (true)
            {
                try
                {
                    using var response = await SendAsync(method, path, body, HttpCompletionOption.ResponseContentRead, stop);
                    return new JsonValue(await response.Content.ReadAsStringAsync());
                }
                catch (Exception failure) when (IsOfTheService(failure))
                {
                    await retries.PauseAsync(failure, stop);
                }
            }
        }

        async Task<EventStream> OpenAsync(CancellationToken stop)
        {
            var response = await SendAsync(
                HttpMethod.Get, "/events?follow=true", null, HttpCompletionOption.ResponseHeadersRead, stop);
            return new EventStream(response, await response.Content.ReadAsStreamAsync());
        }

        async Task<HttpResponseMessage> SendAsync(
            HttpMethod method, string path, string body, HttpCompletionOption until, CancellationToken stop)
        {
            using var request = new HttpRequestMessage(method, $"{url}/v1/tickets/{Uri.EscapeDataString(ticketId)}{path}");
            request.Headers.Authorization = new AuthenticationHeaderValue("Bearer", token);
            if (body != null) request.Content = new StringContent(body, Encoding.UTF8, "application/json");
            using var attempt = CancellationTokenSource.CreateLinkedTokenSource(stop);
            attempt.CancelAfter(Silence);
            var response = await Http.SendAsync(request, until, attempt.Token);
            if (response.IsSuccessStatusCode) return response;
            using (response)
            {
                var isProblem = response.Content.Headers.ContentType?.MediaType == "application/problem+json";
                var problem = isProblem ? new JsonValue(await response.Content.ReadAsStringAsync()) : null;
                var advice = response.Headers.RetryAfter;
                var pause = advice?.Delta ?? advice?.Date - DateTimeOffset.UtcNow ?? TimeSpan.Zero;
                throw new MusterException((int)response.StatusCode, problem) { RetryAfter = pause };
            }
        }

        static bool IsOfTheService(Exception e) =>
            e is MusterException || e is HttpRequestException || e is IOException || e is System.Net.WebException ||
            e is OperationCanceledException || e is FormatException; // the last is an answer that was cut short

        sealed class EventStream : IDisposable
        {
            readonly HttpResponseMessage response;
            readonly StreamReader lines;

            public EventStream(HttpResponseMessage response, Stream body)
            {
                this.response = response;
                lines = new StreamReader(body);
            }

            // NextAsync returns null at the stream's natural end.
            public async Task<Ticket> NextAsync(CancellationToken stop)
            {
                while (true)
                {
                    var line = await ReadLineAsync(stop);
                    if (line == "id: end") return null;
                    if (!line.StartsWith("data: ", StringComparison.Ordinal)) continue;
                    var told = new JsonValue(line.Substring("data: ".Length));
                    var type = told["type"].Text;
                    var data = told["data"];
                    if (type == "stream.ended")
                    {
                        var status = (int)data["status"].Number;
                        throw new MusterException(status == 410 ? 0 : status, data);
                    }
                    if (type.StartsWith("ticket.", StringComparison.Ordinal))
                    {
                        return new Ticket(data, aborted: type == "ticket.match_aborted");
                    }
                }
            }

            // In .NET Standard a read takes no token, so this one races a timer.
            async Task<string> ReadLineAsync(CancellationToken stop)
            {
                using var timer = CancellationTokenSource.CreateLinkedTokenSource(stop);
                var read = lines.ReadLineAsync();
                var first = await Task.WhenAny(read, Task.Delay(Silence, timer.Token));
                timer.Cancel();
                if (first == read) return await read ?? throw new IOException("the stream was cut off");
                _ = read.ContinueWith(failed => failed.Exception, TaskContinuationOptions.OnlyOnFaulted);
                throw new IOException("the stream fell silent");
            }

            public void Dispose() => response.Dispose();
        }

        // The pauses between tries. They double from a quarter of a second to 2, which is well within a ready check.
        sealed class Retries
        {
            // How long the service may stay away before a call fails.
            static readonly TimeSpan Patience = TimeSpan.FromMinutes(2);

            readonly Stopwatch away = new Stopwatch();
            readonly Random jitter = new Random();
            int failures;

            // PauseAsync waits for the next try, or throws the failure if there is to be none.
            public Task PauseAsync(Exception cause, CancellationToken stop)
            {
                stop.ThrowIfCancellationRequested();
                var failure = cause as MusterException ?? new MusterException(cause);
                away.Start();
                if (!failure.Passing || away.Elapsed > Patience) throw failure;
                var longest = Math.Min(2, 0.25 * Math.Pow(2, failures));
                failures++;
                var seconds = Math.Max(0, failure.RetryAfter.TotalSeconds) + longest * (0.5 + jitter.NextDouble() / 2);
                return Task.Delay(TimeSpan.FromSeconds(seconds), stop);
            }
        }
    }

    // .NET Standard has no reader that takes all JSON. This one trusts the service's, and only finds where values end.
    sealed class JsonValue
    {
        List<JsonValue> parts;

        public JsonValue(string source) => Source = source.Trim();

        public string Source { get; }
        public string Text => Regex.Unescape(Source.Substring(1, Source.Length - 2)); // its escapes include JSON's
        public double Number => double.Parse(Source, CultureInfo.InvariantCulture);
        public DateTimeOffset Time => DateTimeOffset.Parse(Text, CultureInfo.InvariantCulture);

        // An array's items, or an object's names and values in turn.
        public List<JsonValue> Parts => parts ??= Split();

        public JsonValue this[string name]
        {
            get
            {
                for (var i = 0; i + 1 < Parts.Count; i += 2)
                {
                    if (Parts[i].Text == name && Parts[i + 1].Source != "null") return Parts[i + 1];
                }
                return null;
            }
        }

        public static string Quote(string text) =>
            '"' + Regex.Replace(text, @"[""\\\x00-\x1f]", found => $"\\u{(int)found.Value[0]:x4}") + '"';

        List<JsonValue> Split()
        {
            var found = new List<JsonValue>();
            var depth = 0;
            var start = 1;
            for (var i = 0; i < Source.Length; i++)
            {
                var c = Source[i];
                if (c == '"') i = EndOfString(i);
                else if (c == '{' || c == '[') depth++;
                else if (c == '}' || c == ']') depth--;

                var endsPart = depth == 0 || depth == 1 && (c == ',' || c == ':');
                if (!endsPart) continue;
                if (i > start) found.Add(new JsonValue(Source.Substring(start, i - start)));
                if (depth == 0) return found;
                start = i + 1;
            }
            throw new FormatException("the answer was cut short");
        }

        int EndOfString(int opening)
        {
            var i = opening + 1;
            while (i < Source.Length && Source[i] != '"') i += Source[i] == '\\' ? 2 : 1;
            return i;
        }
    }
}

// A game client for kits.js, on the C# kit. player.ts is its twin.
using System;
using System.Threading;
using Muster;

static string Word(bool done) => done ? "true" : "false";

var (player, plan) = (args[2], args[4]);
var client = new TicketClient(args[0], args[1], player, args[3]);
using var stop = new CancellationTokenSource();
Console.OutputEncoding = new System.Text.UTF8Encoding(false);
string answered = null;
try
{
    await foreach (var ticket in client.FollowAsync(stop.Token))
    {
        var asked = ticket.State == "accepting" && ticket.MatchId != answered && ticket.AcceptBy > DateTimeOffset.Now;
        if (asked) answered = ticket.MatchId;
        if (ticket.State == "matched")
        {
            Console.WriteLine($"matched [{ticket.ConnectionJson},{ticket.PlayerConnectionJson}]");
        }
        else if (asked && plan == "decline")
        {
            Console.WriteLine($"declined {Word(await client.DeclineAsync(ticket.MatchId))}");
        }
        else if (asked)
        {
            var stale = await client.AcceptAsync("stale");
            Console.WriteLine($"accepted {Word(stale)} {Word(await client.AcceptAsync(ticket.MatchId))} of {ticket.ReadyOf}");
        }
        else if (ticket.State == "searching" && plan == "cancel")
        {
            Console.WriteLine($"left {(await client.ExplainAsync()).Reason} {Word(await client.CancelAsync())}");
        }
        else if (plan == "stop")
        {
            stop.CancelAfter(10);
        }
        else if (ticket.State != "accepting" && ticket.State != "placing")
        {
            Console.WriteLine(ticket.State);
        }
    }
    Console.WriteLine("over");
}
catch (MusterException refusal)
{
    Console.WriteLine($"refused {refusal.Code}");
}
catch (OperationCanceledException)
{
    Console.WriteLine("stopped");
}
